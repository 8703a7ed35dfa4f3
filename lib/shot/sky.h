/* The light of the sky, in the palette's channels. For files named *_simd.c. */
#pragma once

#include "math/lanes3.h"
#include "shot/lighting.h"

/* So much of the zenith's colour and of the ground's, and the rest of the horizon's. */
static inline struct lanes3
sky_mix(const struct sky *sky, floats zenith, floats ground)
{
	const struct lanes3 horizon = lanes3_of(sky->horizon);

	return lanes3_step(lanes3_mix(horizon, lanes3_of(sky->zenith), zenith),
	                   lanes3_sub(lanes3_of(sky->ground), horizon), ground);
}

/* What is seen along these unit vectors, without the panorama. */
#define sky_gradient SIMD(sky_gradient)
struct lanes3 sky_gradient(const struct sky *sky, const struct lanes3 *direction);

/* Of the panorama alone, which must exist. `density` is that of sky_pick, by solid angle. */
#define sky_panorama SIMD(sky_panorama)
struct lanes3 sky_panorama(const struct sky *sky, const struct lanes3 *direction, floats *density);

/* Both together. */
#define sky_radiance SIMD(sky_radiance)
struct lanes3 sky_radiance(const struct sky *sky, const struct lanes3 *direction);

/* Maps the unit square to directions, and more of it to where the panorama is bright. */
#define sky_pick SIMD(sky_pick)
struct lanes3 sky_pick(const struct sky *sky, const floats *u, const floats *v);
