/* The shape of an RGB gamut in xyY, and of the HSV cone. */
#pragma once

#include "color/space.h"

enum { SOLID_MOST_CORNERS = 6 };

/*
 * The chromaticities that a device can show at a luminance from 0 to 1: a convex polygon, which at
 * 0 is the triangle of its primaries. The matrix takes its linear RGB to XYZ. Returns the count.
 */
size_t solid_slice(struct mat3 to_xyz, double luminance,
                   struct chromaticity corners[SOLID_MOST_CORNERS]);

/*
 * The stored RGB at a place in the hexcone's slice of this value. Grey is at 0, 0 and red at
 * x = value; hues run on towards positive y. Outside the slice, channels stop at 0.
 */
struct vec3 solid_hexcone_color(double x, double y, double value);
