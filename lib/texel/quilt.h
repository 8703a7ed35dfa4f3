/* A mesh as the quads that texels stand on, and how those join. */
#pragma once

#include "geom/graph.h"

#define QUILT_NOTHING UINT32_MAX

/*
 * Its corners run anticlockwise from u, v = 0, 0, and side i runs from corner i to the next. A lone
 * triangle is half of one: it has no corner 2, and its side 1 runs on to corner 3.
 */
struct quilt_patch {
	uint32_t corners[4];    /* welded vertices */
	uint32_t neighbours[4]; /* beyond each side: 4 × a patch + its own side, or QUILT_NOTHING */
	uint32_t face;          /* its first triangle */
	uint32_t vertices[4];   /* at its corners, as the triangles have them */
	float sides[2][3];      /* along u and v, at rest */
};

/* Empty when zeroed. */
struct quilt {
	struct graph graph;
	LIST(struct quilt_patch) patches;
};

/* Two triangles in a row that share a long side are a quad. */
bool quilt_make(struct quilt *quilt, const struct mesh *rest, struct error *err);

void quilt_free(struct quilt *quilt);

static inline bool
patch_is_half(const struct quilt_patch *patch)
{
	return patch->corners[2] == QUILT_NOTHING;
}

/* The corner at the end of a side. */
static inline int
patch_next_corner(const struct quilt_patch *patch, int side)
{
	return side == 1 && patch_is_half(patch) ? 3 : (side + 1) % 4;
}
