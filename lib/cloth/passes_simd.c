#include "cloth/passes.h"

#include "base/simd.h"
#include "cloth/beads.h"

/* Keeps the direction of nothing from being NaN. */
#define TINY 1e-30f

/* A thread is strained when it is over its limit by this share of its length. */
#define STRAINED 0.02f
enum { MOST_REPEATS = 12 };

/*
 * A batch is read, worked on and written in separate loops. Each is short enough for the processor
 * to overlap its turns, as it cannot those of one long loop.
 */
enum { PARTS = BATCH / LANES };

/* A bead for every four lanes. */
static floats
repeated(struct vec3 v)
{
	const float bead[4] = {(float)v.x, (float)v.y, (float)v.z, 0};
	floats all = {0};

	for (int i = 0; i < LANES; i++)
		all[i] = bead[i % 4];
	return all;
}

void
SIMD(cloth_guess)(struct piece *piece, struct vec3 gravity)
{
	const float step = (float)piece->step;
	const floats gain = repeated(vec3_scale(gravity, step));
	float *places = &piece->places->x, *velocities = &piece->velocities->x,
	      *guesses = &piece->guesses->x;

	for (size_t i = 0, end = 4 * piece->padded; i < end; i += LANES) {
		const floats velocity = lanes_load(velocities + i) + gain;
		const floats place = lanes_load(places + i) + velocity * step;

		lanes_store(velocities + i, velocity);
		lanes_store(places + i, place);
		lanes_store(guesses + i, place);
	}
	for (size_t i = piece->weave.knots.count; i < piece->padded; i++)
		piece->places[i] = piece->velocities[i] = piece->guesses[i] = (struct bead){0};
}

void
SIMD(cloth_react)(struct piece *piece)
{
	const float rate = (float)(1 / piece->step);
	const float *places = &piece->places->x, *guesses = &piece->guesses->x;
	float *velocities = &piece->velocities->x;

	for (size_t i = 0, end = 4 * piece->padded; i < end; i += LANES)
		lanes_store(velocities + i,
		            lanes_load(velocities + i) +
		                    (lanes_load(places + i) - lanes_load(guesses + i)) * rate);
}

static void
pull_to_pins(struct beads knots[PARTS], const struct bead *places, const struct tether_batch *batch)
{
	struct lanes3 ways[PARTS];

	for (size_t i = 0; i < PARTS; i++)
		ways[i] = lanes3_sub(beads_load(places, batch->pins + i * LANES).at, knots[i].at);
	for (size_t i = 0; i < PARTS; i++) {
		const floats share =
			1 - lanes_load(batch->reach + i * LANES) *
				    lanes_inverse_sqrt(lanes3_dot(ways[i], ways[i]) + TINY);

		knots[i].at = lanes3_step(knots[i].at, ways[i], lanes_max(share, lanes_of(0)));
	}
}

static void
pull_tethers(struct piece *piece)
{
	const struct tether_batch *batch = piece->tethers.items;
	struct beads knots[PARTS];

	for (size_t first = 0; first < piece->padded && piece->tether_count > 0; first += BATCH) {
		for (size_t i = 0; i < PARTS; i++)
			knots[i] = beads_load_run(piece->places + first + i * LANES);
		for (int k = 0; k < piece->tether_count; k++)
			pull_to_pins(knots, piece->places, batch++);
		for (size_t i = 0; i < PARTS; i++)
			beads_store_run(piece->places + first + i * LANES, knots[i]);
	}
}

ALWAYS_INLINE void
unbend(struct bead *places, const struct crease_batch *batch, int width)
{
	struct beads knots[4][PARTS];
	struct lanes3 sums[PARTS];

	for (int k = 0; k < width; k++)
		for (size_t i = 0; i < PARTS; i++)
			knots[k][i] = beads_load(places, batch->knots[k] + i * LANES);
	for (size_t i = 0; i < PARTS; i++) {
		struct lanes3 sum = {0};

		for (int k = 1; k < width; k++)
			sum = lanes3_step(sum, lanes3_sub(knots[k][i].at, knots[0][i].at),
			                  lanes_load(batch->weights[k] + i * LANES));
		if (width == 4)
			sum = lanes3_scale(
				sum,
				1 - lanes_load(batch->rest + i * LANES) *
						lanes_inverse_sqrt(lanes3_dot(sum, sum) + TINY));
		sums[i] = sum;
	}
	for (int k = 0; k < width; k++)
		for (size_t i = 0; i < PARTS; i++)
			beads_store(places, batch->knots[k] + i * LANES,
			            beads_step(knots[k][i], sums[i],
			                       lanes_load(batch->pushes[k] + i * LANES)));
}

static void
unbend_all(struct piece *piece)
{
	for (size_t i = 0; i < piece->creases.count && piece->stuff.bend > 0; i++)
		if (piece->weave.type == WEAVE_MESH)
			unbend(piece->places, &piece->creases.items[i], 4);
		else
			unbend(piece->places, &piece->creases.items[i], 3);
}

/* The ends of a batch of threads, and the ways from the first to the second. */
struct pull {
	struct beads ends[2][PARTS];
	struct lanes3 ways[PARTS];
};

ALWAYS_INLINE void
pull_begin(struct pull *pull, const struct bead *beads, const struct thread_batch *batch)
{
	for (size_t i = 0; i < PARTS; i++) {
		pull->ends[0][i] = beads_load(beads, batch->ends[0] + i * LANES);
		pull->ends[1][i] = beads_load(beads, batch->ends[1] + i * LANES);
		pull->ways[i] = lanes3_sub(pull->ends[1][i].at, pull->ends[0][i].at);
	}
}

ALWAYS_INLINE void
pull_finish(const struct pull *pull, const floats amounts[PARTS], struct bead *beads,
            const struct thread_batch *batch)
{
	for (int end = 0; end < 2; end++)
		for (size_t i = 0; i < PARTS; i++)
			beads_store(beads, batch->ends[end] + i * LANES,
			            beads_step(pull->ends[end][i], pull->ways[i],
			                       amounts[i] *
			                               lanes_load(batch->shares[end] + i * LANES)));
}

/*
 * Within its slack a thread is a spring, if `spring` is 1; what is beyond that is taken out whole
 * (Provot 1995). Returns whether any was strained.
 */
static bool
pull_threads(struct bead *places, const struct thread_batch *batch, float spring)
{
	struct pull pull;
	floats amounts[PARTS];
	ints strained = {0};

	pull_begin(&pull, places, batch);
	for (size_t i = 0; i < PARTS; i++) {
		const floats square = lanes3_dot(pull.ways[i], pull.ways[i]) + TINY,
			     shrink = lanes_inverse_sqrt(square);
		const floats length = lanes_load(batch->length + i * LANES),
			     slack = lanes_load(batch->slack + i * LANES);
		const floats error = square * shrink - length,
			     sprung = error - error * spring * lanes_load(batch->gain + i * LANES);

		amounts[i] = (error - lanes_min(lanes_max(sprung, -slack), slack)) * shrink;
		strained |= error > slack + STRAINED * length;
	}
	pull_finish(&pull, amounts, places, batch);
	return lanes_any(strained);
}

/* The load gathers in the few threads next to a pin or a hook, so those get more passes. */
void
SIMD(cloth_tighten)(struct piece *piece)
{
	const struct thread_batch *batches = piece->threads.items;
	size_t count = 0;

	unbend_all(piece);
	for (size_t i = 0; i < piece->threads.count; i++) {
		piece->strained[count] = (uint32_t)i;
		count += pull_threads(piece->places, &batches[i], 1);
	}
	for (size_t repeat = 0;
	     repeat < MOST_REPEATS && (repeat + 1) * count <= piece->threads.count + MOST_REPEATS;
	     repeat++)
		for (size_t i = 0; i < count; i++)
			(void)pull_threads(piece->places, &batches[piece->strained[i]], 0);
	pull_tethers(piece);
}

void
SIMD(cloth_soothe)(struct piece *piece, float share)
{
	struct pull pull;
	floats amounts[PARTS];

	for (size_t i = 0; i < PARTS; i++)
		amounts[i] = lanes_of(share);
	for (size_t i = 0; i < piece->threads.count; i++) {
		pull_begin(&pull, piece->velocities, &piece->threads.items[i]);
		pull_finish(&pull, amounts, piece->velocities, &piece->threads.items[i]);
	}
}

static struct bounds
bounds_of(const struct bead *beads, size_t count)
{
	floats least = repeated(bead_vector(beads[0])), most = least;
	struct bounds box = BOUNDS_EMPTY;
	size_t i = 0;

	for (; i + LANES / 4 <= count; i += LANES / 4) {
		least = lanes_min(lanes_load(&beads[i].x), least);
		most = lanes_max(lanes_load(&beads[i].x), most);
	}
	for (; i < count; i++)
		box = bounds_add(box, bead_vector(beads[i]));
	for (int k = 0; k < LANES; k += 4)
		box = bounds_join(box, (struct bounds){vec3(least[k], least[k + 1], least[k + 2]),
		                                       vec3(most[k], most[k + 1], most[k + 2])});
	return box;
}

struct sweep
SIMD(cloth_survey)(const struct piece *piece)
{
	const struct weave *weave = &piece->weave;
	struct sweep sweep = {bounds_of(piece->places, weave->knots.count),
	                      bounds_of(piece->velocities, weave->knots.count),
	                      {0, 0, 0}};
	struct lanes3 momentum = {0};
	floats area = {0};

	for (size_t i = 0; i < piece->padded; i += LANES) {
		momentum = lanes3_step(momentum, beads_load_run(piece->velocities + i).at,
		                       lanes_load(piece->areas + i));
		area += lanes_load(piece->areas + i);
	}
	sweep.mean = vec3_scale(lanes3_sum(momentum), 1.0 / lanes_sum(area));
	return sweep;
}
