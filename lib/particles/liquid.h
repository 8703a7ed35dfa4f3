/*
 * The forces between the particles of a liquid: position-based fluids (Macklin and Müller 2013),
 * with one pass to each of many short steps.
 */
#pragma once

#include "base/simd.h"
#include "volume/point_grid.h"

/*
 * How far from a wall its particles keep, in spacings. Those there miss the neighbours that the
 * wall displaces and so crowd together, which this makes up for.
 */
#define LIQUID_CLEARANCE 0.7

/* Particles act on each other within so many spacings, and on no more than so many. */
enum { LIQUID_REACH = 2, LIQUID_MOST_NEIGHBOURS = 64 };

struct swarm;

struct droplet {
	float place[3], pressure; /* where it is heading */
	float velocity[3], crush; /* the pressure that is too great to be turned into speed */
};

struct neighbours {
	int32_t count, items[LIQUID_MOST_NEIGHBOURS + 16];
	float excess; /* of the density that they make, over that at rest */
};

/* Empty when zeroed. */
struct liquid {
	LIST(float) ahead;     /* x, y and z of each particle that is alive */
	LIST(uint32_t) living; /* and its place in the swarm */
	struct point_grid grid;
	LIST(struct droplet) droplets; /* in the grid's order, as is the next */
	LIST(struct neighbours) neighbours;
	LIST(float) shifts[3]; /* of each in the swarm: a move for this step, beside its velocity */
	float seconds;
	double hardness; /* so many times the steps that its count suggests */
};

/* Chooses how many steps to take in the next so many seconds, to be hard enough for its weight. */
int liquid_steps(struct swarm *swarm, double seconds);

/* Changes the swarm's velocities, and fills in `shifts`, for the step that is to follow. */
bool liquid_press(struct swarm *swarm, double seconds, int threads, struct error *err);

/* Its two passes, over a run of droplets. */
SIMD_DECLARE(void, liquid_crowd, (struct swarm * swarm, size_t first, size_t end));
SIMD_DECLARE(void, liquid_push, (struct swarm * swarm, size_t first, size_t end));

void liquid_free(struct liquid *liquid);
