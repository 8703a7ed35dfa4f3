#include "physics/air.h"

#include "math/noise.h"

enum { EDDIES = 12 };

static struct vec3
random_direction(uint64_t seed, int which)
{
	const double height = 2 * noise_random(seed, 2 * which) - 1,
		     angle = 2 * M_PI * noise_random(seed, 2 * which + 1);
	const double radius = sqrt(1 - height * height);

	return vec3(radius * cos(angle), height, radius * sin(angle));
}

/*
 * A sum of shear waves over three octaves (Kraichnan 1970), whose speeds fall with the cube root of
 * their lengths as Kolmogorov's do. Its root mean square is 1.
 */
static struct vec3
eddies(const struct wind *wind, struct vec3 place, double drift)
{
	struct vec3 sum = {0};
	double power = 0;

	for (int i = 0; i < EDDIES; i++) {
		const double fineness = exp2(3.0 * i / EDDIES), strength = 1 / cbrt(fineness);
		const struct vec3 along = random_direction(wind->seed, 2 * i);
		const struct vec3 across =
			vec3_across(along, random_direction(wind->seed, 2 * i + 1));
		const double phase =
			(vec3_dot(along, place) + strength * drift) * fineness / (2 * wind->size);

		sum = vec3_step(sum, across,
		                strength *
		                        sin(2 * M_PI * (phase + noise_random(wind->seed, -1 - i))));
		power += strength * strength / 2;
	}
	return vec3_scale(sum, 1 / sqrt(power));
}

struct vec3
air_velocity(const struct air *air, struct vec3 place, double time)
{
	struct vec3 sum = {0};

	for (const struct wind *wind = air->winds.items;
	     wind && wind < air->winds.items + air->winds.count; wind++) {
		const double speed = vec3_length(wind->velocity), stir = wind->turbulence * speed;

		sum = vec3_add(sum, wind->velocity);
		if (wind->gust > 0 && speed > 0) {
			const double since =
				time - vec3_dot(place, wind->velocity) / (speed * speed);

			sum = vec3_step(sum, wind->velocity,
			                wind->gust *
			                        noise_smooth(wind->seed, 2 * since / wind->period));
		}
		if (stir > 0)
			sum = vec3_step(
				sum,
				eddies(wind, vec3_step(place, wind->velocity, -time), stir * time),
				stir);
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
