#include "physics/air.h"

#include "math/noise.h"

static struct vec3
random_direction(uint64_t seed, int which)
{
	const double height = 2 * noise_random(seed, 2 * which) - 1,
		     angle = 2 * M_PI * noise_random(seed, 2 * which + 1);
	const double radius = sqrt(1 - height * height);

	return vec3(radius * cos(angle), height, radius * sin(angle));
}

/* Over three octaves, with speeds that fall with the cube root of their lengths as Kolmogorov's do.
 */
void
wind_eddies(const struct wind *wind, double time, struct eddy eddies[WIND_EDDIES])
{
	const double stir = wind->turbulence * vec3_length(wind->velocity);
	double power = 0;

	for (int i = 0; i < WIND_EDDIES; i++) {
		const double fineness = exp2(3.0 * i / WIND_EDDIES), strength = 1 / cbrt(fineness);
		const double turns = fineness / (2 * wind->size);
		const struct vec3 along = random_direction(wind->seed, 2 * i);
		const struct vec3 across =
			vec3_across(along, random_direction(wind->seed, 2 * i + 1));

		eddies[i] = (struct eddy){vec3_scale(across, strength), vec3_scale(along, turns),
		                          (strength * stir - vec3_dot(along, wind->velocity)) *
		                                          time * turns +
		                                  noise_random(wind->seed, -1 - i)};
		power += strength * strength / 2;
	}
	for (int i = 0; i < WIND_EDDIES; i++)
		eddies[i].velocity = vec3_scale(eddies[i].velocity, stir / sqrt(power));
}

double
wind_gust(const struct wind *wind, struct vec3 place, double time)
{
	const double square = vec3_dot(wind->velocity, wind->velocity);

	if (wind->gust == 0 || square == 0)
		return 0;
	const double since = time - vec3_dot(place, wind->velocity) / square;

	return wind->gust * noise_smooth(wind->seed, 2 * since / wind->period);
}

struct vec3
air_velocity(const struct air *air, struct vec3 place, double time)
{
	struct vec3 sum = {0};
	struct eddy eddies[WIND_EDDIES];

	for (const struct wind *wind = air->winds.items;
	     wind && wind < air->winds.items + air->winds.count; wind++) {
		sum = vec3_step(sum, wind->velocity, 1 + wind_gust(wind, place, time));
		if (wind->turbulence == 0)
			continue;
		wind_eddies(wind, time, eddies);
		for (const struct eddy *eddy = eddies; eddy < eddies + WIND_EDDIES; eddy++)
			sum = vec3_step(
				sum, eddy->velocity,
				sin(2 * M_PI * (vec3_dot(eddy->turns, place) + eddy->phase)));
	}
	return sum;
}

/* The exact solution of du/dt = -linear u - quadratic u^2, so no drag is too great for a step. */
double
air_slowing(double speed, double linear, double quadratic, double seconds)
{
	const double lost = -expm1(-linear * seconds);

	return (1 - lost) / (1 + quadratic * speed * (linear > 0 ? lost / linear : seconds));
}
