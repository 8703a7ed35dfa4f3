/*
 * Oriented boxes. Each is held as the map that takes the cube from -1 to 1 onto it, so it stays
 * exact when it is scaled or sheared.
 */
#pragma once

#include <stddef.h>

#include "math/affine.h"

/* Along the principal axes of one or more points (Gottschalk, Lin and Manocha 1996). */
struct affine obb_fit(const struct vec3 *points, size_t count);

/* No more than the distance between the two; 0 or less if they overlap. */
double obb_gap(const struct affine *a, const struct affine *b);

/* No less than the most that a map lengthens any vector, and just that if it has no shear. */
double obb_stretch(const struct affine *map);
