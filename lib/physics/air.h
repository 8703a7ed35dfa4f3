/* Gravity and the air, which every solver shares. All is in SI units. */
#pragma once

#include <stdint.h>

#include "base/memory.h"
#include "math/vec3.h"

/* Gusts and turbulence are shares of the mean speed. */
struct wind {
	struct vec3 velocity;
	double gust, period;
	double turbulence, size;
	uint64_t seed;
};

enum { WIND_EDDIES = 12 };

/* A shear wave (Kraichnan 1970), which blows at velocity × sin 2π(turns · place + phase). */
struct eddy {
	struct vec3 velocity, turns;
	double phase;
};

/* The waves that add up to a wind's turbulence. */
void wind_eddies(const struct wind *wind, double time, struct eddy eddies[WIND_EDDIES]);

/* The share of its mean by which a wind has swollen. */
double wind_gust(const struct wind *wind, struct vec3 place, double time);

struct air {
	struct vec3 gravity;
	double density;
	LIST(struct wind) winds;
};

/* Its eddies neither gather nor thin the air, and ride along on the mean wind. */
struct vec3 air_velocity(const struct air *air, struct vec3 place, double time);

/* The share of its speed through the air that a thing keeps, slowed at so much a second and a
 * metre. */
double air_slowing(double speed, double linear, double quadratic, double seconds);
