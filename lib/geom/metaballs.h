/* The surface of balls that melt into each other (Blinn 1982, Wyvill and others 1986). */
#pragma once

#include "geom/mesh_buffer.h"

struct metaballs {
	const float *centres; /* x, y, z */
	const float *radii;   /* which each would have alone; NULL if all have `radius` */
	size_t count;
	double radius; /* the usual one, which sets how fine the mesh is */
	int threads;
};

/* Replaces the buffer's contents with a closed mesh that has normals. Errors are not located. */
bool metaballs_mesh(struct mesh_buffer *buffer, const struct metaballs *balls, struct error *err);
