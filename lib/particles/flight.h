/* Moving a swarm on through a slice of time. */
#pragma once

#include "particles/fences.h"
#include "particles/swarm.h"

/* Steps it through the slice or, if `is_still`, through so many seconds of the scene as it is. */
bool flight_run(struct swarm *swarm, double seconds, bool is_still, struct setting *setting,
                struct error *err);

/* One step, of which a slice may have several. */
struct flight {
	struct swarm *swarm;
	struct setting *setting;
	enum simd_level level;
	double time, seconds; /* the first is from the start of the slice */
	double passing;       /* for the obstacles: the same seconds, or 0 */
	float centre[3];      /* of the swarm, if it has cohesion */
	double wind_time;
	uint32_t seed;
	struct fences fences;
};

enum { FLIGHT_BLOCK = 256 };

/*
 * Some particles in the middle of a step: their velocities and ages are new, but not their places.
 */
struct block {
	size_t first, count;
	float wind[3][FLIGHT_BLOCK];
	float way[3][FLIGHT_BLOCK];
	float change[3][FLIGHT_BLOCK]; /* in velocity */
	float wait[FLIGHT_BLOCK],
		span[FLIGHT_BLOCK]; /* seconds before it is born, and then alive */
};

/* Works out the rest of a block from its first three members. */
SIMD_DECLARE(void, flight_advance, (const struct flight *flight, struct block *block));

/* Moves the particles along their ways. */
SIMD_DECLARE(void, flight_arrive, (struct swarm * swarm, const struct block *block));
