/* How far a point is from a convex solid or a triangle, and which way. */
#pragma once

#include "convex/convex.h"

struct clearance {
	double gap;         /* below 0 inside a solid */
	struct vec3 normal; /* of unit length, the way in which the gap grows */
};

/*
 * In the solid's own space. A hull counts as if its faces ran on until they met, so with sharp
 * edges at any distance.
 */
struct clearance convex_clearance(const struct convex *convex, struct vec3 point);

/* Also gives the weights of the corners in the nearest point. The triangle may have no area. */
struct clearance triangle_clearance(const struct vec3 corners[3], struct vec3 point,
                                    double weights[3]);
