/* Adding up the bulk of a solid from its surface. */
#pragma once

#include "convex/convex.h"

/* The integrals of 1, p and p pᵀ, where p is measured from a point near the solid. */
struct moments {
	struct vec3 origin;
	double volume;
	struct vec3 first;
	struct mat3 second;
};

/* The corners run anticlockwise from outside. */
void moments_add_triangle(struct moments *moments, struct vec3 a, struct vec3 b, struct vec3 c);

struct bulk moments_bulk(const struct moments *moments);
