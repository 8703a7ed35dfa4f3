/* The closed form for a limb of two links. */
#pragma once

#include "math/vec3.h"

/* How far the second link turns from straight, in radians, for the ends to be so far apart. */
static inline double
elbow_bend(double upper, double lower, double span)
{
	return acos(
		clamp((span * span - upper * upper - lower * lower) / (2 * upper * lower), -1, 1));
}
