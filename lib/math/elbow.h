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

/* Where the middle joint goes: on the given side, with the limb pointing at an end out of reach. */
static inline struct vec3
elbow_place(struct vec3 base, struct vec3 end, double upper, double lower, struct vec3 side)
{
	const struct vec3 along = vec3_unit(vec3_sub(end, base), vec3_axis(0));
	const double bend = elbow_bend(upper, lower, vec3_distance(base, end));
	const double lift = atan2(lower * sin(bend), upper + lower * cos(bend));

	return vec3_step(vec3_step(base, along, upper * cos(lift)), vec3_across(along, side),
	                 upper * sin(lift));
}
