#include "physics/world.h"

#include "base/parallel.h"
#include "math/least.h"
#include "physics/islands.h"
#include "physics/pairs.h"
#include "physics/solver.h"

enum { ISLANDS_IN_A_TASK = 16 };

/* Contacts are found at least this often. Fast bodies can shorten a step to so much for each that
 * is awake. */
#define LONGEST_STEP (1.0 / 60)
#define SHORTEST_STEP (1.0 / 20000)
#define STEP_FOR_A_BODY 2e-6

/* In metres, and in metres a second. */
#define BLOWN_UP 1e9

bool
world_rearrange(struct world *world, const size_t *moved, struct error *err)
{
	pairs_renumber(world, moved);
	world->has_room = false;
	world->joined.count = 0;
	for (size_t i = 0; i < world->bonds.count; i++) {
		const struct bond *bond = &world->bonds.items[i];
		const struct broad_pair key = pairs_key(bond->ends[0].body, bond->ends[1].body);

		if (bond->type < BOND_DISTANCE && !list_push(&world->joined, key, err))
			return false;
	}
	if (world->joined.count > 0)
		qsort(world->joined.items, world->joined.count, sizeof *world->joined.items,
		      pairs_compare_keys);
	return list_reserve(&world->items, world->parts.count, err);
}

/* The longest equal share of what is left that is no longer than this. */
static double
fit_step(double left, double most)
{
	return left / fmax(ceil(left / most - 1e-6), 1);
}

static double
find_pace(const struct world *world)
{
	double pace = INFINITY, awake = 0;

	for (size_t i = 0; i < world->pairs.count; i++)
		pace = lesser(world->pairs.items[i].pace, pace);
	for (size_t i = 0; i < world->islands.list.count; i++)
		awake += world->islands.list.items[i].is_awake
		                 ? (double)world->islands.list.items[i].body_count
		                 : 0;
	return fmax(pace, clamp(awake * STEP_FOR_A_BODY, SHORTEST_STEP, LONGEST_STEP / 2)) /
	       world->params.quality;
}

static void
step_some(void *context, size_t task, int worker)
{
	struct world *world = context;

	(void)worker;
	for (size_t i = task * ISLANDS_IN_A_TASK;
	     i < (task + 1) * ISLANDS_IN_A_TASK && i < world->islands.list.count; i++) {
		const struct island *island = &world->islands.list.items[i];

		if (island->is_awake) {
			island_fetch(world, island);
			island_step(world, island, world->last_step);
			island_rest(world, island, world->last_step);
		}
	}
}

/* Moves on the bodies that are not dynamic, and returns the first other that has blown up. */
static size_t
finish_step(struct world *world)
{
	world->time += world->last_step;
	for (size_t i = 0; i < world->bodies.count; i++) {
		struct body *body = &world->bodies.items[i];

		if (!body->is_dynamic) {
			state_coast(&body->state, world->last_step);
			body->state.shift = body->state.twirl = vec3(0, 0, 0);
		} else if (!(body_speed(body) + vec3_length(body->state.centre) +
		                     body->state.turn.w <
		             BLOWN_UP)) {
			return i;
		}
	}
	return SIZE_MAX;
}

long
world_slices(const struct world *world, double frame_seconds)
{
	return lround(frame_seconds /
	              fit_step(frame_seconds, LONGEST_STEP / world->params.quality));
}

bool
world_advance(struct world *world, double frame_seconds, long slice, size_t *blown,
              struct error *err)
{
	const double slices = (double)world_slices(world, frame_seconds),
		     seconds = frame_seconds / slices;

	*blown = SIZE_MAX;
	world->frame_seconds = frame_seconds;
	for (double left = seconds; left > 1e-9 * seconds && *blown == SIZE_MAX;
	     left -= world->last_step) {
		const double hoped = fit_step(
			left, world->last_step > 0 ? fmin(4 * world->last_step, seconds) : seconds);

		world->share = ((double)slice + 1 - left / seconds) / slices;
		if (!pairs_update(world, hoped, err) || !islands_find(world, err))
			return false;
		world->last_step = fit_step(left, fmin(hoped, find_pace(world)));
		parallel_for(world->params.threads,
		             (world->islands.list.count + ISLANDS_IN_A_TASK - 1) /
		                     ISLANDS_IN_A_TASK,
		             step_some, world);
		*blown = finish_step(world);
	}
	return true;
}

void
world_free(struct world *world)
{
	for (size_t i = 0; i < world->parts.count; i++)
		part_free(&world->parts.items[i]);
	for (size_t i = 0; i < world->pairs.count; i++)
		pair_free(&world->pairs.items[i]);
	list_free(&world->air.winds);
	list_free(&world->bodies);
	list_free(&world->parts);
	list_free(&world->bonds);
	list_free(&world->pairs);
	list_free(&world->spare_pairs);
	list_free(&world->joined);
	list_free(&world->items);
	broad_free(&world->broad);
	islands_free(&world->islands);
}
