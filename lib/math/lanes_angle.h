/* Angles in each lane, measured in whole turns. For files named *_simd.c. */
#pragma once

#include "math/lanes.h"

#define PI_FLOAT ((float)M_PI)

/* Within 4e-7, by Taylor's series over a quarter turn each way. */
static inline floats
lanes_sin(floats turns)
{
	const floats near = turns - lanes_floor(turns + 0.5f), size = lanes_abs(near);
	const floats x = 2 * PI_FLOAT * lanes_flip(lanes_min(size, 0.5f - size), near), s = x * x;

	return x + x * s *
	                   (-1.0f / 6 +
	                    s * (1.0f / 120 +
	                         s * (-1.0f / 5040 + s * (1.0f / 362880 - s * (1.0f / 39916800)))));
}

static inline floats
lanes_cos(floats turns)
{
	return lanes_sin(turns + 0.25f);
}

/* From -0.5 to 0.5, within 1e-7; 0 at the origin. The series is kept to an eighth of a half turn.
 */
static inline floats
lanes_atan2(floats y, floats x)
{
	const floats low = lanes_min(lanes_abs(x), lanes_abs(y));
	const floats high = lanes_max(lanes_max(lanes_abs(x), lanes_abs(y)), lanes_of(1e-37f));
	const ints is_far = low > 0.41421356f * high;
	const floats t = (low - lanes_keep(is_far, high)) / (high + lanes_keep(is_far, low)),
		     s = t * t;
	const floats series =
		t +
		t * s *
			(-1.0f / 3 +
	                 s * (1.0f / 5 + s * (-1.0f / 7 + s * (1.0f / 9 + s * (-1.0f / 11 +
	                                                                       s * (1.0f / 13))))));
	const floats octant = series * (0.5f / PI_FLOAT) + lanes_keep(is_far, lanes_of(0.125f));
	const floats quadrant = lanes_select(lanes_abs(y) > lanes_abs(x), 0.25f - octant, octant);

	return lanes_flip(lanes_select(x < 0, 0.5f - quadrant, quadrant), y);
}
