/* The air's velocity at many points at once. */
#pragma once

#include "base/simd.h"
#include "physics/air.h"

/* Arrays of so many places, and for the velocities there. None needs any padding. */
struct breeze {
	const float *x, *y, *z;
	float *u, *v, *w;
	size_t count;
};

/* As air_velocity, to single precision. It pays from a few dozen points up. */
SIMD_DECLARE(void, breeze_sample,
             (const struct air *air, double time, const struct breeze *breeze));

/* Whether the air moves alike everywhere, so that one air_velocity will do. */
static inline bool
breeze_is_even(const struct air *air)
{
	for (size_t i = 0; i < air->winds.count; i++)
		if (air->winds.items[i].gust > 0 || air->winds.items[i].turbulence > 0)
			return false;
	return true;
}
