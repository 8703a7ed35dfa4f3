/*
 * The surface of balls that melt into each other (Blinn 1982, Wyvill and others 1986). It keeps
 * about a radius from the weighted mean of the centres near by (Zhu and Bridson 2005), so a lone
 * ball has its own size, and a packed mass neither swells nor shows its grain.
 */
#pragma once

#include "geom/mesh_buffer.h"

enum {
	METABALLS_MOST_VERTICES = 1 << 24, /* a lone ball of the usual radius has about 75 */
	METABALLS_MOST_GROWTH = 100,       /* of any radius over the usual one */
};

/*
 * Two balls join when their centres are about 3.4 radii apart. The mesh is cut from a fixed lattice
 * whose step is half the usual radius, so a ball of under half that size may fall through it. Those
 * with no size, or over 10^8 radii from the origin, are left out.
 */
struct metaballs {
	const float *centres; /* x, y, z */
	const float *radii;   /* which each would have alone; NULL if all have `radius` */
	size_t count;
	double radius; /* the usual one, which sets how fine the mesh is */
	int threads;
};

/* Replaces the buffer's contents with a closed mesh that has normals. Errors are not located. */
bool metaballs_mesh(struct mesh_buffer *buffer, const struct metaballs *balls, struct error *err);
