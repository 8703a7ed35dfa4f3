/* How a lamp's light spreads. For files named *_simd.c. */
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

/*
 * The factor on the colour of a lamp that is no sun, for a white surface that faces it from this
 * squared distance. For an area it is right from afar, and from close to its middle.
 */
static inline floats
lamp_strength(const struct lamp *lamp, floats cosine, floats square)
{
	if (lamp->type != LIGHT_AREA)
		return lamp_beam(lamp, cosine) / square;
	const float area = lamp_area(lamp);

	return lanes_keep(cosine > 0, (cosine * square + area) / (square + area) /
	                                      ((float)M_PI * square / area + 1));
}
