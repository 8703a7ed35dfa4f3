#include "sway/gusts.h"

#include "math/noise.h"

/* The share of a period in which a gust rises. */
#define ATTACK 0.15

/* From -1 up to 1 and back, with a mean of 0. */
static double
swell_at(double cycles)
{
	const double phase = cycles - floor(cycles);

	return -cos(M_PI * (phase < ATTACK ? phase / ATTACK : (1 - phase) / (1 - ATTACK)));
}

/* Noise over the ground, from waves that run three ways across it. */
static double
eddy_at(uint64_t seed, double along, double across)
{
	return (noise_smooth(seed, along + 0.4 * across) +
	        noise_smooth(seed + 1, 0.8 * across - 0.6 * along) +
	        0.5 * noise_smooth(seed + 2, 2.1 * across + 1.7 * along));
}

static struct vec3
blow(const struct wind *wind, struct vec3 up, struct vec3 place, double time)
{
	const double speed = vec3_length(wind->velocity);
	const struct vec3 ahead = vec3_unit(wind->velocity, vec3(1, 0, 0)),
			  aside = vec3_unit(vec3_cross(up, ahead), vec3(0, 0, 1));

	if (speed == 0)
		return wind->velocity;
	const double along = vec3_dot(place, ahead) - speed * time, across = vec3_dot(place, aside),
		     length = speed * wind->period;

	/* A front that was straight would look ruled. */
	const double cycles =
		0.22 * eddy_at(wind->seed + 3, 0.5 * along / length, 0.9 * across / length) -
		along / length;

	return vec3_step(vec3_scale(wind->velocity, 1 + wind->gust * swell_at(cycles)), aside,
	                 speed * wind->turbulence *
	                         eddy_at(wind->seed, along / wind->size, across / wind->size));
}

struct vec3
gusts_velocity(const struct air *air, struct vec3 place, double time)
{
	const struct vec3 up = vec3_unit(vec3_scale(air->gravity, -1), vec3(0, 1, 0));
	struct vec3 sum = {0};

	for (size_t i = 0; i < air->winds.count; i++)
		sum = vec3_add(sum, blow(&air->winds.items[i], up, place, time));
	return sum;
}
