#include "cloth/batches.h"

enum { COLORS = 64 };

/* Items that each tie a few knots. */
struct ties {
	const uint32_t *first; /* the knots of the first */
	size_t stride, count;  /* the bytes to those of the next */
	int width;
};

struct schedule {
	lane_list lanes;
	LIST(uint8_t) fills;
	size_t first_open;
	size_t *earliest; /* for each knot, the batch after the last that has it */
};

static const uint32_t *
knots_of(const struct ties *ties, size_t item)
{
	return (const uint32_t *)(const void *)((const char *)ties->first + item * ties->stride);
}

/* Items of one colour share no knot, unless they have run out of colours. */
static void
paint(const struct ties *ties, uint64_t *used, uint8_t *colors)
{
	for (size_t i = 0; i < ties->count; i++) {
		const uint32_t *knots = knots_of(ties, i);
		uint64_t taken = 0;

		for (int k = 0; k < ties->width; k++)
			taken |= used[knots[k]];
		colors[i] = (uint8_t)__builtin_ctzll(~taken | UINT64_C(1) << (COLORS - 1));
		for (int k = 0; k < ties->width; k++)
			used[knots[k]] |= UINT64_C(1) << colors[i];
	}
}

static bool
book(struct schedule *schedule, const struct ties *ties, size_t item, struct error *err)
{
	const uint32_t *knots = knots_of(ties, item);
	size_t batch = schedule->first_open;

	for (int k = 0; k < ties->width; k++)
		batch = schedule->earliest[knots[k]] > batch ? schedule->earliest[knots[k]] : batch;
	while (batch < schedule->fills.count && schedule->fills.items[batch] == BATCH)
		batch++;
	while (batch >= schedule->fills.count)
		if (!list_push(&schedule->fills, 0, err))
			return false;
	while (schedule->lanes.count < BATCH * schedule->fills.count)
		if (!list_push(&schedule->lanes, NO_ITEM, err))
			return false;
	schedule->lanes.items[BATCH * batch + schedule->fills.items[batch]++] = (uint32_t)item;
	schedule->first_open =
		batch > schedule->first_open + COLORS ? batch - COLORS : schedule->first_open;
	for (int k = 0; k < ties->width; k++)
		schedule->earliest[knots[k]] = batch + 1;
	return true;
}

/* Colour by colour, so that batches are full and seldom wait for the one before. */
static bool
arrange(struct schedule *schedule, const struct ties *ties, size_t knot_count, struct error *err)
{
	uint64_t *used = memory_new(knot_count, sizeof *used, err);
	uint8_t *colors = memory_new(ties->count, sizeof *colors, err);

	schedule->earliest = memory_new(knot_count, sizeof *schedule->earliest, err);
	if (used && colors && schedule->earliest)
		paint(ties, used, colors);
	for (int color = 0; color < COLORS && colors && !error_failed(err); color++)
		for (size_t i = 0; i < ties->count; i++)
			if (colors[i] == color && !book(schedule, ties, i, err))
				break;
	free(used);
	free(colors);
	free(schedule->earliest);
	list_free(&schedule->fills);
	return !error_failed(err);
}

bool
batches_arrange(struct piece *piece, struct error *err)
{
	const struct weave *weave = &piece->weave;
	const struct ties threads = {weave->threads.items->ends, sizeof(struct thread),
	                             weave->threads.count, 2};
	const struct ties creases = {weave->creases.count > 0 ? weave->creases.items->knots : NULL,
	                             sizeof(struct crease), weave->creases.count, 4};
	struct schedule first = {0}, second = {0};
	const bool is_arranged = arrange(&first, &threads, weave->knots.count, err) &&
	                         arrange(&second, &creases, weave->knots.count, err);

	piece->thread_order = first.lanes;
	piece->crease_order = second.lanes;
	piece->threads.count = first.lanes.count / BATCH;
	piece->creases.count = second.lanes.count / BATCH;
	piece->strained = memory_new(piece->threads.count, sizeof *piece->strained, err);
	return is_arranged && piece->strained &&
	       list_reserve(&piece->threads, piece->threads.count, err) &&
	       list_reserve(&piece->creases, piece->creases.count, err);
}

/*
 * The share of its error that an implicit step takes out of a spring, over the lightness of its
 * ends.
 */
static double
response(double stiffness, double lightness, double step)
{
	const double firmness = stiffness * step * step;

	return firmness / (1 + firmness * lightness);
}

static void
tune_thread(const struct piece *piece, const struct thread *thread, struct thread_batch *batch,
            size_t lane)
{
	const struct stuff *stuff = &piece->stuff;
	const double lightness =
		piece->places[thread->ends[0]].lightness + piece->places[thread->ends[1]].lightness;
	const double stiffness =
		thread->firmness * (thread->is_bias ? stuff->shear : stuff->stretch);

	/* The firmness of a diagonal is 2 sin 2θ, where θ is its angle to a thread. */
	const double limit =
		stuff->limit + (thread->is_bias ? stuff->skew * thread->firmness / 4 : 0);

	batch->length[lane] = (float)thread->length;
	batch->slack[lane] = lightness > 0 ? (float)(limit * thread->length) : INFINITY;
	batch->gain[lane] = (float)(lightness * response(stiffness, lightness, piece->step));
	for (int end = 0; end < 2; end++) {
		batch->ends[end][lane] = thread->ends[end];
		batch->shares[end][lane] =
			lightness > 0
				? (float)((1 - 2 * end) *
		                          piece->places[thread->ends[end]].lightness / lightness)
				: 0;
	}
}

static void
tune_crease(const struct piece *piece, const struct crease *crease, struct crease_batch *batch,
            size_t lane)
{
	double lightness = 0, largest = 0;

	for (int i = 0; i < 4; i++) {
		lightness += piece->places[crease->knots[i]].lightness * crease->weights[i] *
		             crease->weights[i];
		largest = fmax(largest, fabs(crease->weights[i]));
	}
	const double gain = response(piece->stuff.bend, lightness, piece->step);

	batch->rest[lane] = (float)(crease->rest / largest);
	for (int i = 0; i < 4; i++) {
		batch->knots[i][lane] = crease->knots[i];
		batch->weights[i][lane] = (float)(crease->weights[i] / largest);
		batch->pushes[i][lane] = (float)(-gain * piece->places[crease->knots[i]].lightness *
		                                 crease->weights[i] * largest);
	}
}

void
batches_tune(struct piece *piece, double step)
{
	const struct weave *weave = &piece->weave;
	const uint32_t spare = (uint32_t)weave->knots.count;
	const struct thread no_thread = {.ends = {spare, spare}};
	const struct crease no_crease = {{spare, spare, spare, spare}, {1, -1, 0, 0}, 0};

	piece->step = step;
	for (size_t i = 0; i < weave->knots.count; i++)
		piece->places[i].lightness =
			(float)(1 / (piece->stuff.density * weave->knots.items[i].area));
	for (size_t i = 0; i < piece->holds.count; i++)
		if (!piece->holds.items[i].gives)
			piece->places[piece->holds.items[i].knot].lightness = 0;
	for (size_t i = 0; i < piece->thread_order.count; i++) {
		const uint32_t item = piece->thread_order.items[i];

		tune_thread(piece, item == NO_ITEM ? &no_thread : &weave->threads.items[item],
		            &piece->threads.items[i / BATCH], i % BATCH);
	}
	for (size_t i = 0; i < piece->crease_order.count; i++) {
		const uint32_t item = piece->crease_order.items[i];

		tune_crease(piece, item == NO_ITEM ? &no_crease : &weave->creases.items[item],
		            &piece->creases.items[i / BATCH], i % BATCH);
	}
}
