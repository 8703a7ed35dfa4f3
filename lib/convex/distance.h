/* The gap between convex shapes (Gilbert, Johnson and Keerthi 1988). */
#pragma once

#include "convex/convex.h"

struct nearest {
	double distance;        /* 0 if they touch or overlap, and then both points are in both */
	struct vec3 on_a, on_b; /* in the world */
};

/* Here a hull's pose may stretch it a little, too. */
struct nearest convex_distance(const struct convex *a, const struct affine *pose_a,
                               const struct convex *b, const struct affine *pose_b);

/* The second shape is a triangle in the world. */
struct nearest convex_triangle_distance(const struct convex *a, const struct affine *pose_a,
                                        const struct vec3 corners[3]);
