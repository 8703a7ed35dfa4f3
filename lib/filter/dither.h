/* Ordered dither. For files named *_simd.c. */
#pragma once

#include "math/lanes.h"

/* Bayer's matrix of 8 by 8 for the pixels from x, y on, as thresholds between 0 and 1. */
static inline floats
dither_thresholds(int x, int y)
{
	const ints crossed = (lanes_index() + x) ^ y;
	const ints rank = (crossed & 1) << 5 | (crossed & 2) << 2 | (crossed & 4) >> 1 |
	                  ((y & 1) << 4 | (y & 2) << 1 | (y & 4) >> 2);

	return (lanes_to_float(rank) + 0.5f) * (1 / 64.0f);
}
