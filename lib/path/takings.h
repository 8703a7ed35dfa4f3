/* Adding what paths find to the takings of their pixels. For files named *_simd.c. */
#pragma once

#include "path/wave.h"

/* NaN and infinity, which only rounding makes, must not spoil a whole pixel. */
static inline struct lanes3
takings_sound(struct lanes3 color, ints where)
{
	return lanes3_keep(where & (color.x + color.y + color.z < 1e30f), color);
}

/* Adds light that has reached the camera. */
static inline void
takings_add(struct wave *wave, const struct paths *paths, struct lanes3 light, ints where)
{
	light = takings_sound(light, where);
	if (!lanes_any(paths->pixel != paths->pixel[0])) {
		double *color = wave->takings[paths->pixel[0]].color;

		color[0] += lanes_sum(light.x);
		color[1] += lanes_sum(light.y);
		color[2] += lanes_sum(light.z);
		return;
	}
	for (int lane = 0; lane < LANES; lane++) {
		double *color = wave->takings[paths->pixel[lane] & where[lane]].color;

		color[0] += light.x[lane];
		color[1] += light.y[lane];
		color[2] += light.z[lane];
	}
}

static inline void
add_lane(float sum[3], const struct lanes3 *v, int lane)
{
	sum[0] += v->x[lane];
	sum[1] += v->y[lane];
	sum[2] += v->z[lane];
}

/* Notes what camera rays saw for themselves. */
static inline void
takings_add_first(struct wave *wave, const struct paths *paths, const struct lanes3 *glow,
                  floats coverage, ints where)
{
	for (unsigned bits = lanes_bits(where); bits; bits &= bits - 1) {
		const int lane = __builtin_ctz(bits);
		struct takings *takings = &wave->takings[paths->pixel[lane]];

		takings->coverage += coverage[lane];
		if (wave->shot->pass.guides)
			add_lane(takings->glow, glow, lane);
	}
}

/* Notes the surface that the denoiser goes by, for the paths that have had none. */
static inline void
takings_add_guides(struct wave *wave, struct paths *paths, struct lanes3 color,
                   struct lanes3 normal, ints where)
{
	const struct lanes3 albedo = takings_sound(lanes3_mul(color, paths->beam), where);

	for (unsigned bits = lanes_bits(where & (paths->age == 0)); bits; bits &= bits - 1) {
		const int lane = __builtin_ctz(bits);
		struct takings *takings = &wave->takings[paths->pixel[lane]];

		add_lane(takings->albedo, &albedo, lane);
		add_lane(takings->normal, &normal, lane);
		takings->depth += paths->travelled[lane];
	}
}

/* Light that is found so late makes caustics and specks, but never a glint. */
static inline void
takings_add_relayed(struct wave *wave, const struct paths *paths, struct lanes3 light, ints where)
{
	const floats size = light.x + light.y + light.z;

	for (unsigned bits = lanes_bits(where & (paths->age >= 2) & (size < 1e30f)); bits;
	     bits &= bits - 1)
		wave->takings[paths->pixel[__builtin_ctz(bits)]].relayed +=
			size[__builtin_ctz(bits)];
}
