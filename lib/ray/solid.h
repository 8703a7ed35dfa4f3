/* A placed shape in the form that the vector code wants. */
#pragma once

#include "geom/shape.h"

/* The side of a rod: the cone whose radius at height y is `waist + flare × y`. */
struct ray_rod {
	float half_length, bottom, top;
	float waist, flare;
	float from, to; /* the heights between which the cone is the surface */
};

struct ray_box {
	float low[3], high[3];
};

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
