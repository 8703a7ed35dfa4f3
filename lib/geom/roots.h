/* Places strewn over a mesh, evenly by area. */
#pragma once

#include "base/memory.h"
#include "geom/shape.h"

struct root {
	size_t face;
	struct vec3 shares; /* of the face's three corners */
	uint64_t seed;      /* its own, whatever other roots there are */
};

/* Empty when zeroed. */
struct roots {
	LIST(struct root) list;
	double area; /* that they were strewn over */
};

/*
 * Strews `count` roots over the part of a mesh that is inside a box, or none if that has no area.
 * Asking for more keeps those that there were, and so for the most part does a change of shape.
 */
bool roots_strew(struct roots *roots, const struct mesh *mesh, struct bounds box, size_t count,
                 uint64_t seed, struct error *err);

/* Blends values that a mesh has `width` of, at most 3, for each vertex. */
struct vec3 root_blend(const struct root *root, const struct mesh *mesh, const float *values,
                       size_t width);
