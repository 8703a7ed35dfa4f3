/*
 * A convex shape or a triangle in its place, as a core and a radius that rounds it. Places are
 * measured from a point near the contact, which keeps their precision far from the world's origin.
 */
#pragma once

#include "convex/convex.h"

struct solid {
	const struct convex *convex; /* NULL for a triangle */
	union {
		struct affine pose;
		struct vec3 corners[3];
	};
	struct vec3 centre; /* inside it */
	double size;        /* from the centre to its furthest point */
	double radius;
};

static inline bool
solid_is(const struct solid *solid, enum convex_type type)
{
	return solid->convex && solid->convex->type == type;
}

struct solid solid_of(const struct convex *convex, const struct affine *pose, struct vec3 origin);
struct solid solid_of_triangle(const struct vec3 corners[3], struct vec3 origin);

/* The point of the core that is furthest along a direction of any length. Not for planes. */
struct vec3 solid_support(const struct solid *solid, struct vec3 direction);

/* The largest dot product of the whole solid with a unit direction. */
static inline double
solid_reach(const struct solid *solid, struct vec3 direction)
{
	return vec3_dot(solid_support(solid, direction), direction) + solid->radius;
}
