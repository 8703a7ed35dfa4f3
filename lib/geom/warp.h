/*
 * Deformations of space: twist, taper and bend (Barr 1984), and lattices (Sederberg and Parry
 * 1986).
 */
#pragma once

#include "geom/mesh_buffer.h"

enum warp_type { WARP_TWIST, WARP_TAPER, WARP_BEND, WARP_LATTICE };

enum { WARP_LARGEST_GRID = 16 };

struct warp {
	enum warp_type type;

	/*
	 * Where it acts: the first three look only at y. What lies beyond goes with the nearest
	 * end.
	 */
	struct bounds range;

	/* At the top of the range: degrees about y, a factor of x and z, or degrees towards +x. */
	double amount;

	int grid[3];
	const float *offsets; /* of each control point, x counting fastest; NULL for none */
};

struct vec3 warp_point(const struct warp *warp, struct vec3 point);

/* Warps vertices and normals. `into` maps them to the warp's space, and `back` is its inverse. */
void warp_mesh(const struct warp *warp, const struct affine *into, const struct affine *back,
               struct mesh_buffer *buffer);
