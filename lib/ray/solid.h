/* A placed shape in the form that the vector code wants. */
#pragma once

#include "geom/shape.h"
#include "math/least.h"

/* The side of a rod: the cone whose radius at height y is `waist + flare × y`. */
struct ray_rod {
	float half_length, bottom, top;
	float waist, flare;
	float from, to; /* the heights between which the cone is the surface */
};

struct ray_box {
	float low[3], high[3];
};

#define RAY_BOX_EMPTY \
	((struct ray_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

struct ray_solid {
	enum shape_type type;
	float to_local[4][3], to_world[4][3]; /* where the three axes and the origin go */
	struct ray_box box;                   /* in the world; a mesh's is left to the caller */
	const float *flats; /* of a flat-shaded mesh that is made of panels: their normals */
	union {
		struct ray_rod rod;
		float half_size[3];
		const struct ray_mesh *mesh; /* left to the caller */
	};
};

/* False if there is nothing to hit: the solid is empty, or the map flattens it. */
bool ray_solid_make(struct ray_solid *solid, const struct shape *shape, const struct affine *world);

/* Rounds the box outward. */
struct ray_box ray_box_around(struct bounds box);

static inline void
ray_box_take_in(struct ray_box *box, const float low[3], const float high[3])
{
	for (int axis = 0; axis < 3; axis++) {
		box->low[axis] = lesser(low[axis], box->low[axis]);
		box->high[axis] = greater(high[axis], box->high[axis]);
	}
}
