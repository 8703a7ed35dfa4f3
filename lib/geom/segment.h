/* Straight stretches of line. */
#pragma once

#include "math/vec3.h"

/*
 * The share of its way, from 0 to 1, at which a segment is nearest to a point that has this offset
 * from its start. 0 if it has no length.
 */
static inline double
segment_share(struct vec3 way, struct vec3 offset)
{
	const double square = vec3_dot(way, way);

	return square > 0 ? clamp(vec3_dot(offset, way) / square, 0, 1) : 0;
}
