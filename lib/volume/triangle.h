/* Pairs of triangles. Any of them may be coplanar, or have shrunk to a line or a point. */
#pragma once

#include "math/vec3.h"

struct triangle {
	struct vec3 corners[3];
};

struct triangle_gap {
	double distance; /* 0 if they cross, and then both points are in both */
	struct vec3 on_a, on_b;
};

struct triangle_gap triangles_gap(const struct triangle *a, const struct triangle *b);

/*
 * Whether that gap is within a tolerance that allows for rounding. This is far quicker, but may
 * deny a gap above 0 between two that are all but parallel.
 */
bool triangles_touch(const struct triangle *a, const struct triangle *b, double tolerance);

/* The largest dot product of a corner with a direction. */
static inline double
triangle_reach(const struct triangle *triangle, struct vec3 direction)
{
	const double a = vec3_dot(triangle->corners[0], direction),
		     b = vec3_dot(triangle->corners[1], direction),
		     c = vec3_dot(triangle->corners[2], direction);

	return a > b ? (a > c ? a : c) : (b > c ? b : c);
}

enum kinship {
	KIN_STRANGERS,  /* no corner in common */
	KIN_NEIGHBOURS, /* they meet only at the corner or edge that they share */
	KIN_CROSSED,    /* they share one, and meet elsewhere too */
};

/*
 * Of two faces of one mesh, in which corners nearer than `weld` are the same. A face that is
 * thinner than that is only a seam, and so is the neighbour of all. `where` is set if they cross.
 */
enum kinship triangles_kinship(const struct triangle *a, const struct triangle *b, double weld,
                               double tolerance, struct vec3 *where);
