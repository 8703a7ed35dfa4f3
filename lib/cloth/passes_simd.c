#include "cloth/passes.h"

#include "cloth/beads.h"

/* Keeps the direction of nothing from being NaN. */
#define TINY 1e-30f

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
pull_tethers(struct piece *piece)
{
	const size_t count = (size_t)piece->tether_count;
	struct bead *places = piece->places;

	for (size_t i = 0; i < piece->padded && count > 0; i += LANES) {
		const struct tether_batch *batch = piece->tethers.items + i / BATCH * count;
		const struct beads knots = beads_load(places + i, NULL);
		struct lanes3 way = {0};

		for (const struct tether_batch *end = batch + count; batch < end; batch++) {
			const struct lanes3 to_pin =
				lanes3_sub(beads_load(places, batch->pins + i % BATCH).at,
			                   lanes3_add(knots.at, way));
			const floats share =
				1 - lanes_load(batch->reach + i % BATCH) *
					    lanes_inverse_sqrt(lanes3_dot(to_pin, to_pin) + TINY);

			way = lanes3_step(way, to_pin, lanes_max(share, lanes_of(0)));
		}
		beads_move(places + i, NULL, knots, way, lanes_of(1));
	}
}

INLINE void
unbend(struct bead *places, const struct crease_batch *batch, size_t lane, int width)
{
	struct beads knots[4];
	struct lanes3 sum = {0};

#pragma GCC unroll 4
	for (int i = 0; i < width; i++) {
		knots[i] = beads_load(places, batch->knots[i] + lane);
		if (i > 0)
			sum = lanes3_step(sum, lanes3_sub(knots[i].at, knots[0].at),
			                  lanes_load(batch->weights[i] + lane));
	}
	if (width == 4)
		sum = lanes3_scale(sum,
		                   1 - lanes_load(batch->rest + lane) *
		                                   lanes_inverse_sqrt(lanes3_dot(sum, sum) + TINY));
#pragma GCC unroll 4
	for (int i = 0; i < width; i++)
		beads_move(places, batch->knots[i] + lane, knots[i], sum,
		           lanes_load(batch->pushes[i] + lane));
}

static void
unbend_all(struct piece *piece)
{
	const struct crease_batch *batch = piece->creases.items;

	for (size_t left = piece->stuff.bend > 0 ? piece->creases.count : 0; left > 0;
	     left--, batch++)
		for (size_t lane = 0; lane < BATCH; lane += LANES)
			if (piece->weave.type == WEAVE_MESH)
				unbend(piece->places, batch, lane, 4);
			else
				unbend(piece->places, batch, lane, 3);
}

/* Within its slack a thread is a spring; what is beyond that is taken out whole (Provot 1995). */
static void
pull_threads(struct piece *piece)
{
	struct bead *places = piece->places;
	const struct thread_batch *batch = piece->threads.items;

	for (const struct thread_batch *end = batch + piece->threads.count; batch < end; batch++)
		for (size_t lane = 0; lane < BATCH; lane += LANES) {
			const struct beads a = beads_load(places, batch->ends[0] + lane),
					   b = beads_load(places, batch->ends[1] + lane);
			const struct lanes3 along = lanes3_sub(b.at, a.at);
			const floats square = lanes3_dot(along, along) + TINY,
				     shrink = lanes_inverse_sqrt(square);
			const floats error = square * shrink - lanes_load(batch->length + lane),
				     slack = lanes_load(batch->slack + lane);
			const floats left = lanes_min(
				lanes_max(error - error * lanes_load(batch->gain + lane), -slack),
				slack);
			const floats pull = (error - left) * shrink;

			beads_move(places, batch->ends[0] + lane, a, along,
			           pull * lanes_load(batch->shares[0] + lane));
			beads_move(places, batch->ends[1] + lane, b, along,
			           -pull * lanes_load(batch->shares[1] + lane));
		}
}

void
SIMD(cloth_tighten)(struct piece *piece)
{
	pull_tethers(piece);
	unbend_all(piece);
	pull_threads(piece);
}

void
SIMD(cloth_soothe)(struct piece *piece, float share)
{
	struct bead *velocities = piece->velocities;
	const struct thread_batch *batch = piece->threads.items;

	for (const struct thread_batch *end = batch + piece->threads.count; batch < end; batch++)
		for (size_t lane = 0; lane < BATCH; lane += LANES) {
			const struct beads a = beads_load(velocities, batch->ends[0] + lane),
					   b = beads_load(velocities, batch->ends[1] + lane);
			const struct lanes3 apart = lanes3_sub(b.at, a.at);

			beads_move(velocities, batch->ends[0] + lane, a, apart,
			           share * lanes_load(batch->shares[0] + lane));
			beads_move(velocities, batch->ends[1] + lane, b, apart,
			           -share * lanes_load(batch->shares[1] + lane));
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
		momentum = lanes3_step(momentum, beads_load(piece->velocities + i, NULL).at,
		                       lanes_load(piece->areas + i));
		area += lanes_load(piece->areas + i);
	}
	sweep.mean = vec3_scale(
		vec3(lanes_sum(momentum.x), lanes_sum(momentum.y), lanes_sum(momentum.z)),
		1.0 / lanes_sum(area));
	return sweep;
}
