/* The one filter of panoramas: Catmull and Rom's cubic. For files named *_simd.c. */
#pragma once

#include "math/lanes.h"
#include "plane/rgba.h"

static inline floats
cubic_weight(floats distance)
{
	const floats x = lanes_min(lanes_abs(distance), lanes_of(2)), rest = 2 - x;

	return lanes_select(x < 1, (1.5f * x - 2.5f) * x * x + 1, 0.5f * (1 - x) * rest * rest);
}

/*
 * Beside a light thousands of times brighter than its sky, the filter's negative lobes would dig a
 * black ring. This keeps a result above half of the least of the pixels nearest to it.
 */
static inline rgba
cubic_restrain(rgba result, rgba least)
{
	return rgba_greater(result, rgba_lesser(0.5f * least, 1.5f * least));
}
