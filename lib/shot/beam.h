/* The shape of a spot's beam. For files named *_simd.c. */
#pragma once

#include "math/lanes.h"
#include "shot/lighting.h"

/* The share of its light that a lamp sends at this cosine from its axis. */
static inline floats
lamp_beam(const struct lamp *lamp, floats cosine)
{
	if (lamp->type != LIGHT_SPOT)
		return lanes_of(1);
	const floats inside =
		lanes_clamp((cosine - lamp->rim) / fmaxf(lamp->core - lamp->rim, 1e-7f), 0, 1);

	return inside * inside * (3 - 2 * inside);
}
