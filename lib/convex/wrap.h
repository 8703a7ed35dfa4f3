/* The triangles around a cloud of points (Barber, Dobkin and Huhdanpaa 1996). */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "math/vec3.h"

enum {
	WRAP_MOST_VERTICES = 384,
	WRAP_MOST_TRIANGLES = 2 * WRAP_MOST_VERTICES,
	WRAP_CELLS = 1 << 20, /* few enough for a determinant to be exact in 64 bits */
};

/* From 0 to WRAP_CELLS along each axis. */
struct cell {
	int32_t x, y, z;
};

struct wrap {
	int count;
	size_t triangles[WRAP_MOST_TRIANGLES][3]; /* anticlockwise from outside */
};

/*
 * Grows the seed, four points that are not in one plane, by the furthest point each time, until
 * none is more than a cell or two outside or the vertices run out.
 */
bool wrap_cells(struct wrap *wrap, const struct cell *cells, size_t count, const size_t seed[4],
                struct error *err);
