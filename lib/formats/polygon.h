/* Cuts polygons into triangles. assimp's own step covers the notches of some concave ones. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "math/vec3.h"

struct polygon_corner {
	struct vec3 place;
	uint32_t vertex;
};

/*
 * Writes the vertices of count - 2 triangles that face as the polygon does, and uses the corners
 * up. It may be concave, a little warped, or joined to a hole by a doubled edge.
 */
void polygon_cut(struct polygon_corner *corners, size_t count, uint32_t *triangles);
