/* Boxes along the axes, as searches need them. */
#pragma once

#include "math/bounds.h"

static inline struct bounds
bounds_widen(struct bounds box, double margin)
{
	const struct vec3 all = vec3(margin, margin, margin);

	return (struct bounds){vec3_sub(box.low, all), vec3_add(box.high, all)};
}

static inline bool
bounds_touch(struct bounds a, struct bounds b)
{
	return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y &&
	       b.low.y <= a.high.y && a.low.z <= b.high.z && b.low.z <= a.high.z;
}
