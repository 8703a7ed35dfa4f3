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
	struct ray_box box;             /* in the world; not for a plane; see ray_solid_enclose */
	float centre[3], square_radius; /* of a ball around that */
	const float (*flats)[4]; /* of a loose mesh that is flat shaded: see struct ray_loose */
	union {
		struct ray_rod rod;
		float half_size[3];
		const struct ray_mesh *mesh; /* left to the caller */
	};
};

/* False if there is nothing to hit: the shape is empty, or the map flattens it. */
bool ray_solid_make(struct ray_solid *solid, const struct shape *shape, const struct affine *world);

/* Sets the box and the ball. For a mesh that is left to the caller. */
void ray_solid_enclose(struct ray_solid *solid, struct bounds box);

/* Rounds the box outward. */
struct ray_box ray_box_around(struct bounds box);
