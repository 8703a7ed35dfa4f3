/* One picture with a tile for each facet, painted from the photographs. */
#pragma once

#include "base/simd.h"
#include "facade/site.h"

/* Texels around each tile's facet, which filters may reach. */
enum { ATLAS_GUTTER = 2 };

struct tile {
	int left, top, width, height; /* with its gutter */
	double density;               /* texels in a unit of length */
};

/* Empty when zeroed. */
struct atlas {
	struct tile *tiles;
	struct plane planes[4]; /* sRGB, and how far that came from photographs */
};

/*
 * Tiles are as fine as the photographs of them, or all alike coarser to fit within `side`. What no
 * photograph shows is filled from the rest of its facet, or failing that, from the rest of its
 * shape.
 */
bool facade_atlas_bake(struct atlas *atlas, const struct site *site, int side, struct error *err);

/* The stages of that, in order, once the tiles are laid out. */
SIMD_DECLARE(bool, atlas_paint,
             (const struct atlas *atlas, const struct site *site, struct error *err));
bool facade_atlas_fill(const struct atlas *atlas, const struct site *site, struct error *err);

void facade_atlas_free(struct atlas *atlas);

/* Where a point of a facet is, in texels right and down. */
static inline void
atlas_place(const struct atlas *atlas, const struct site *site, size_t number, struct vec3 point,
            double place[2])
{
	const struct facet *facet = &site->facets.items[number];
	const struct tile *tile = &atlas->tiles[number];
	const struct vec3 way = vec3_scale(vec3_sub(point, facet->corner), tile->density);

	place[0] = tile->left + ATLAS_GUTTER + vec3_dot(way, facet->across);
	place[1] = tile->top + ATLAS_GUTTER - vec3_dot(way, facet->up);
}
