/* Flat convex polygons in space. */
#pragma once

#include "math/vec3.h"

enum { POLYGON_MOST_CORNERS = 32 };

struct polygon {
	struct vec3 corners[POLYGON_MOST_CORNERS];
	int count;
};

/*
 * Keeps the part whose dot product with a direction is no more than the limit, which may be none of
 * it. That adds at most one corner, but for rounding; any that do not fit are lost.
 */
void polygon_clip(struct polygon *polygon, struct vec3 direction, double limit);
