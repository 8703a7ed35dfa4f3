#include "particles/liquid.h"

#include <string.h>

#include "base/parallel.h"
#include "particles/swarm.h"

enum { BATCH = 512, MOST_STEPS = 64, MOST_HARDNESS = 6 };
enum { LEAST_DEPTH = 10 /* spacings */, FEW = 50 /* particles */ };

#define LEAST_GRAVITY 2.5 /* m/s^2 */
#define MOST_STRAIN 0.05

/* The mean excess of density in the last step, over those that had any. */
static double
strain_of(const struct liquid *liquid)
{
	double sum = 0;
	size_t count = 0;

	for (size_t i = 0; i < liquid->living.count; i++) {
		sum += liquid->neighbours.items[i].excess;
		count += liquid->neighbours.items[i].excess > 0;
	}
	return sum / ((double)count + FEW);
}

/*
 * Sound crosses about a spacing in each step, and must be several times as fast as a fall through
 * the liquid's depth. That is guessed from the count, and then made good by how hard it is
 * squeezed.
 */
int
liquid_steps(struct swarm *swarm, double seconds)
{
	struct liquid *liquid = &swarm->liquid;
	const double spacing = swarm->manner.spacing, strain = strain_of(liquid);
	const double depth = spacing * fmax(cbrt((double)swarm->count) / 2, LEAST_DEPTH);
	const double gravity = fmax(vec3_length(swarm->manner.gravity), LEAST_GRAVITY);
	const double change = strain > MOST_STRAIN       ? fmin(4 * (strain / MOST_STRAIN - 1), 6)
	                      : strain < MOST_STRAIN / 2 ? -0.5
	                                                 : 0;

	liquid->hardness = clamp(liquid->hardness * exp(change * seconds), 1, MOST_HARDNESS);
	return (int)clamp(ceil(4 * liquid->hardness * sqrt(gravity * depth) * seconds / spacing), 1,
	                  MOST_STEPS);
}

static bool
make_room(struct liquid *liquid, size_t count, struct error *err)
{
	for (int axis = 0; axis < 3; axis++) {
		if (!list_reserve(&liquid->shifts[axis], count + SWARM_SPARE, err))
			return false;
		memset(liquid->shifts[axis].items, 0, (count + SWARM_SPARE) * sizeof(float));
	}
	return list_reserve(&liquid->ahead, 3 * count + 3, err) &&
	       list_reserve(&liquid->living, count, err) &&
	       list_reserve(&liquid->droplets, count, err) &&
	       list_reserve(&liquid->neighbours, count, err);
}

static void
look_ahead(struct swarm *swarm)
{
	struct liquid *liquid = &swarm->liquid;

	liquid->living.count = 0;
	for (size_t i = 0; i < swarm->count; i++) {
		const float span = liquid->seconds + (swarm->age[i] < 0 ? swarm->age[i] : 0);
		float *ahead = liquid->ahead.items + 3 * liquid->living.count;

		if (span <= 0 || swarm->age[i] >= swarm->life[i])
			continue;
		for (int axis = 0; axis < 3; axis++)
			ahead[axis] = swarm->place[axis][i] + swarm->velocity[axis][i] * span;
		liquid->living.items[liquid->living.count++] = (uint32_t)i;
	}
}

static size_t
batch_end(const struct swarm *swarm, size_t batch)
{
	const size_t end = (batch + 1) * BATCH, count = swarm->liquid.living.count;

	return end < count ? end : count;
}

static void
crowd_batch(void *swarm, size_t batch, int worker)
{
	(void)worker;
	SIMD_PICK(liquid_crowd)(swarm, batch * BATCH, batch_end(swarm, batch));
}

static void
push_batch(void *swarm, size_t batch, int worker)
{
	(void)worker;
	SIMD_PICK(liquid_push)(swarm, batch * BATCH, batch_end(swarm, batch));
}

bool
liquid_press(struct swarm *swarm, double seconds, int threads, struct error *err)
{
	struct liquid *liquid = &swarm->liquid;

	if (!make_room(liquid, swarm->count, err))
		return false;
	liquid->seconds = (float)seconds;
	look_ahead(swarm);
	const float *ahead = liquid->ahead.items;
	const size_t count = liquid->living.count, batches = (count + BATCH - 1) / BATCH;

	if (!point_grid_build(&liquid->grid, ahead, ahead + 1, ahead + 2, 3, count,
	                      (float)(LIQUID_REACH * swarm->manner.spacing), err))
		return false;
	parallel_for(batches > 2 ? threads : 1, batches, crowd_batch, swarm);
	parallel_for(batches > 2 ? threads : 1, batches, push_batch, swarm);
	return true;
}

void
liquid_free(struct liquid *liquid)
{
	list_free(&liquid->ahead);
	list_free(&liquid->living);
	point_grid_free(&liquid->grid);
	list_free(&liquid->droplets);
	list_free(&liquid->neighbours);
	for (int axis = 0; axis < 3; axis++)
		list_free(&liquid->shifts[axis]);
}
