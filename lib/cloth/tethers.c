/*
 * Each knot is tethered to the nearest knot in each of the nearest few patches that are held, by
 * the length of cloth between them. One search from all the holds at once finds them.
 */
#include "base/heap.h"
#include "base/sets.h"
#include "cloth/holds.h"

/*
 * The share of the most that it may shear, by which a cloth does so on average between a knot and
 * its pin.
 */
#define MEAN_SKEW 0.3

struct way {
	double length;
	uint32_t knot, hold;
};

struct search {
	const struct piece *piece;
	size_t *starts; /* of each knot's threads, in `exits` */
	uint32_t *exits;
	uint32_t *patches; /* for each hold, the first of its patch */
	struct way (*found)[MOST_TETHERS];
	uint8_t *counts;
	heap_queue heap;
};

static void
list_exits(struct search *search)
{
	const struct weave *weave = &search->piece->weave;

	for (size_t i = 0; i < 2 * weave->threads.count; i++)
		search->starts[weave->threads.items[i / 2].ends[i % 2] + 2]++;
	for (size_t i = 2; i < weave->knots.count + 2; i++)
		search->starts[i] += search->starts[i - 1];
	for (size_t i = 0; i < 2 * weave->threads.count; i++)
		search->exits[search->starts[weave->threads.items[i / 2].ends[i % 2] + 1]++] =
			(uint32_t)(i / 2);
}

static bool
find_patches(struct search *search, struct error *err)
{
	const struct piece *piece = search->piece;
	uint32_t *held = memory_new(piece->weave.knots.count, sizeof *held,
	                            err); /* each one's hold, and 1 */

	for (uint32_t i = 0; held && i < piece->holds.count; i++) {
		search->patches[i] = i;
		held[piece->holds.items[i].knot] = i + 1;
	}
	for (size_t i = 0; held && i < piece->weave.threads.count; i++) {
		const uint32_t *ends = piece->weave.threads.items[i].ends, a = held[ends[0]],
			       b = held[ends[1]];

		if (a > 0 && b > 0 &&
		    piece->holds.items[a - 1].gives == piece->holds.items[b - 1].gives)
			sets_join(search->patches, a - 1, b - 1);
	}
	sets_settle(search->patches, piece->holds.count);
	free(held);
	return !error_failed(err);
}

static bool
is_wanted(const struct search *search, struct way way)
{
	for (int i = 0; i < search->counts[way.knot]; i++)
		if (search->patches[search->found[way.knot][i].hold] == search->patches[way.hold])
			return false;
	return search->counts[way.knot] < MOST_TETHERS;
}

static bool
spread(struct search *search, struct error *err)
{
	const struct piece *piece = search->piece;

	for (uint32_t i = 0; i < piece->holds.count; i++)
		if (!heap_push(&search->heap, (struct heap_entry){0, piece->holds.items[i].knot, i},
		               err))
			return false;
	while (search->heap.count > 0) {
		const struct heap_entry next = heap_pop(&search->heap);
		const struct way way = {next.cost, next.item, next.origin};

		if (!is_wanted(search, way))
			continue;
		search->found[way.knot][search->counts[way.knot]++] = way;
		for (size_t i = search->starts[way.knot]; i < search->starts[way.knot + 1]; i++) {
			const struct thread *thread = &piece->weave.threads.items[search->exits[i]];
			const struct way on = {way.length + thread->length,
			                       thread->ends[thread->ends[0] == way.knot], way.hold};

			if (is_wanted(search, on) &&
			    !heap_push(&search->heap,
			               (struct heap_entry){on.length, on.knot, on.hold}, err))
				return false;
		}
	}
	return true;
}

/* On a grid the straight way is known, and grows as the threads shear. */
static double
reach_of(const struct piece *piece, struct way way)
{
	const struct weave *weave = &piece->weave;
	const struct stuff *stuff = &piece->stuff;
	const size_t pin = piece->holds.items[way.hold].knot;

	if (weave->type != WEAVE_GRID)
		return way.length;
	const struct knot *knots = weave->knots.items,
			  *corner = &knots[pin - pin % weave->columns + way.knot % weave->columns];
	const double across = vec3_distance(knots[pin].rest, corner->rest),
		     along = vec3_distance(knots[way.knot].rest, corner->rest);

	return sqrt(across * across + along * along + 2 * across * along * MEAN_SKEW * stuff->skew);
}

/*
 * A thread that is stiffer than a step can follow gives way too much by itself, so then the tethers
 * are drawn tight and take the load. Otherwise they only keep to the limit.
 */
static double
slack_of(const struct piece *piece)
{
	const struct weave *weave = &piece->weave;
	const double pace = piece->step / weave->spacing;

	return piece->stuff.limit /
	       (1 + 2 * piece->stuff.stretch / piece->stuff.density * pace * pace);
}

static bool
make_tethers(struct piece *piece, const struct search *search, struct error *err)
{
	const size_t count = (size_t)piece->tether_count;
	const double slack = slack_of(piece);

	if (!list_reserve(&piece->tethers, piece->padded / BATCH * count, err))
		return false;
	for (size_t i = 0; i < piece->padded * count; i++) {
		const size_t knot = i / count;
		const struct way *way =
			knot < piece->weave.knots.count && i % count < search->counts[knot]
				? &search->found[knot][i % count]
				: NULL;
		struct tether_batch *batch =
			&piece->tethers.items[knot / BATCH * count + i % count];
		const bool is_fast = way && search->found[knot]->length == 0 &&
		                     !piece->holds.items[search->found[knot]->hold].gives;
		const bool pulls = way && !is_fast && !piece->holds.items[way->hold].gives;

		batch->pins[knot % BATCH] = pulls ? piece->holds.items[way->hold].knot : 0;
		batch->reach[knot % BATCH] =
			pulls ? (float)(reach_of(piece, *way) * (1 + slack)) : INFINITY;
	}
	return true;
}

static bool
make_stays(struct piece *piece, const struct search *search, struct error *err)
{
	for (size_t i = 0; i < piece->holds.count; i++) {
		const struct hold *hold = &piece->holds.items[i];

		for (int k = 1; k < search->counts[hold->knot] && hold->gives; k++) {
			const struct way way = search->found[hold->knot][k];
			const struct stay stay = {{i, way.hold},
			                          reach_of(piece, way) * (1 + piece->stuff.limit)};

			if (!list_push(&piece->stays, stay, err))
				return false;
		}
	}
	return true;
}

bool
tethers_tie(struct piece *piece, struct error *err)
{
	const size_t knots = piece->weave.knots.count;
	struct search search = {
		piece,
		memory_new(knots + 2, sizeof *search.starts, err),
		memory_new(2 * piece->weave.threads.count, sizeof *search.exits, err),
		memory_new(piece->holds.count, sizeof *search.patches, err),
		memory_new(knots, sizeof *search.found, err),
		.counts = memory_new(knots, sizeof *search.counts, err)};

	piece->tether_count = 0;
	piece->stays.count = 0;
	if (search.starts && search.exits && search.patches && search.found && search.counts) {
		list_exits(&search);
		const bool is_found = find_patches(&search, err) && spread(&search, err);

		for (size_t i = 0; i < knots; i++)
			piece->tether_count = search.counts[i] > piece->tether_count
			                              ? search.counts[i]
			                              : piece->tether_count;
		piece->is_tethered = is_found && make_tethers(piece, &search, err) &&
		                     make_stays(piece, &search, err);
	}
	free(search.starts);
	free(search.exits);
	free(search.patches);
	free(search.found);
	free(search.counts);
	list_free(&search.heap);
	return !error_failed(err);
}
