/* The shapes that a texels record grows on, as they stand in the world. */
#pragma once

#include "scene/placement.h"
#include "texel/quilt.h"

/* Empty when zeroed. */
struct ground {
	struct quilt quilt;
	uint64_t id, rest_stamp; /* of the shape that it was made for */

	/* Three numbers for each vertex; only welded ones have a normal. */
	LIST(float) roots, normals;
};

/* Whether a placement is a bounded shape at or under the parent of the texels. */
bool ground_is_under(const placements *placed, const struct placement *shape,
                     const struct placement *texels);

/* Around the texels that have a `height`, whose shapes are formed; else empty. */
struct bounds ground_covered_bounds(const placements *placed, const struct placement *texels);

/* Roots are measured from the anchor. The placement need not have been formed. */
bool ground_update(struct ground *ground, const struct placement *shape, struct vec3 anchor,
                   struct error *err);

void ground_free(struct ground *ground);

static inline size_t
ground_vertex_count(const struct ground *ground)
{
	return ground->roots.count / 3;
}

/* The world's lengths in one of the record's. */
static inline double
ground_scale_of(const struct placement *texels)
{
	return affine_mean_scale(&texels->world);
}
