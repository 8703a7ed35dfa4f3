/*
 * Solid convex shapes, each in its own space and at its true size. A `pose` only turns and moves
 * one.
 */
#pragma once

#include "base/error.h"
#include "geom/shape.h"
#include "math/mat3.h"

enum convex_type {
	CONVEX_SPHERE,
	CONVEX_CAPSULE,
	CONVEX_CYLINDER,
	CONVEX_BOX,
	CONVEX_HULL,
	CONVEX_PLANE, /* all that is below y = 0 */
};

struct convex {
	enum convex_type type;
	struct rod rod; /* a sphere's has no length, and its radius at both ends */
	struct vec3 half_size;
	struct hull *hull;

	double thickness; /* about the radius of the largest ball inside it */
	double reach;     /* from its origin to its furthest point */
};

/* Of a solid whose density is 1. */
struct bulk {
	double volume;
	struct vec3 centre;
	struct mat3 inertia; /* about the centre */
};

/* Nothing is quite flat: a shape of this radius is given at least this half width. */
static inline double
convex_least_width(double radius)
{
	return fmax(1e-6 * radius, 1e-12);
}

/*
 * From a shape that `stretch` has scaled, mirrored or sheared about its origin. A mesh, and a solid
 * that this leaves no plain one, becomes its hull. One with no points is an error, not located.
 */
bool convex_make(struct convex *convex, const struct shape *shape, const struct affine *stretch,
                 struct error *err);

/* A plane's are endless. */
struct bounds convex_bounds(const struct convex *convex, const struct affine *pose);

struct bulk convex_bulk(const struct convex *convex);

/* The area of its shadow along a unit direction in its own space. */
double convex_shadow(const struct convex *convex, struct vec3 direction);

/* Safe on a zeroed struct. */
void convex_free(struct convex *convex);
