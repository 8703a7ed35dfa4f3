/*
 * Finding the right valley with no guess. The first stage leaves each camera several bearings, so
 * photographs are added one at a time, and the few likeliest estimates are kept at each step.
 */
#include <string.h>

#include "blocks/fitting.h"
#include "math/noise.h"

enum { WIDTH = 4, ADJUSTED = 8, ATTEMPTS = 12 };

/* What is wrong beyond the misses, in units of their cost. */
#define COST_BEHIND 8.0      /* an edge behind its camera */
#define COST_HIDDEN 3.0      /* one on the far side of its block */
#define COST_INSIDE_OUT 10.0 /* a size below 0 */
#define COST_UPSIDE_DOWN 2.0 /* a camera */
#define MARGIN 40.0          /* over the best, at which an estimate is given up */

/* The best few estimates, in order. */
struct shortlist {
	int count, room;
	double scores[ADJUSTED], *estimates;
};

struct search {
	struct fitting *fitting;
	struct shortlist kept, placed;
	double *estimate;
	bool *trusts; /* for each mark, in this attempt */
	bool is_added[BRIEF_MOST_PHOTOS];
};

static bool
is_behind(const struct sighting *seen)
{
	const struct vec3 ahead =
		quat_rotate(seen->rotation, vec3_add(seen->rays[0], seen->rays[1]));

	return vec3_dot(vec3_reject(seen->ends[0], vec3_unit(seen->along, ahead)), ahead) <= 0;
}

static bool
is_hidden(const struct block *block, const struct brief_mark *mark, const struct sighting *seen,
          const double *lengths)
{
	for (int i = 0; i < 2; i++)
		if (vec3_dot(block_side_normal(block, mark->edge.sides[i], lengths),
		             seen->ends[0]) <= 0)
			return false;
	return true;
}

/* Lower is likelier. */
static double
score_of(const struct search *search, const double *estimate)
{
	const struct fitting *fitting = search->fitting;
	const struct brief *brief = fitting->brief;
	const double *lengths = estimate + fitting_lengths(fitting);
	double score = fitting_cost(fitting, estimate, FITTING_TOLERANCE);

	for (size_t i = 0; i < brief->marks.count; i++) {
		const struct brief_mark *mark = &brief->marks.items[i];

		if (!fitting->uses[i])
			continue;
		const struct sighting seen = fitting_sight(fitting, estimate, mark);

		score += COST_BEHIND * is_behind(&seen) +
		         COST_HIDDEN *
		                 is_hidden(&brief->blocks.items[mark->block], mark, &seen, lengths);
	}
	for (size_t i = 0; i < 3 * brief->blocks.count; i++) {
		const struct sum *ends = brief->blocks.items[i / 3].base[i % 3];

		score += COST_INSIDE_OUT *
		         (blocks_sum_value(ends + 1, lengths) <= blocks_sum_value(ends, lengths));
	}
	for (size_t i = 0; i < brief->photos.count; i++)
		score += COST_UPSIDE_DOWN *
		         (quat_rotate(quat_from_spin(vec3_load(estimate + fitting_spin(i))),
		                      vec3_axis(1))
		                  .y < -0.3);
	return score < INFINITY ? score : 1e30;
}

static double *
listed(const struct search *search, const struct shortlist *list, int place)
{
	return list->estimates + (size_t)place * (size_t)search->fitting->count;
}

static void
copy(const struct search *search, double *to, const double *from)
{
	memcpy(to, from, (size_t)search->fitting->count * sizeof *to);
}

/* Enters the search's own estimate, if it is good enough. */
static void
offer(const struct search *search, struct shortlist *list)
{
	const double score = score_of(search, search->estimate);

	if (list->count == list->room && list->scores[list->count - 1] <= score)
		return;
	list->count += list->count < list->room;
	int place = list->count - 1;

	for (; place > 0 && list->scores[place - 1] > score; place--) {
		list->scores[place] = list->scores[place - 1];
		copy(search, listed(search, list, place), listed(search, list, place - 1));
	}
	list->scores[place] = score;
	copy(search, listed(search, list, place), search->estimate);
}

static void
use_marks(const struct search *search)
{
	const struct brief *brief = search->fitting->brief;

	for (size_t i = 0; i < brief->marks.count; i++)
		search->fitting->uses[i] =
			search->trusts[i] && search->is_added[brief->marks.items[i].photo];
}

static void
add_photo(struct search *search, size_t photo, struct error *err)
{
	const struct fitting *fitting = search->fitting;
	struct bearing bearings[FITTING_MOST_BEARINGS];

	search->is_added[photo] = true;
	use_marks(search);
	const int count = fitting_bearings(fitting, photo, bearings, err);

	search->placed.count = 0;
	for (int i = 0;
	     i < search->kept.count && search->kept.scores[i] <= search->kept.scores[0] + MARGIN;
	     i++)
		for (int k = 0; k < count; k++) {
			copy(search, search->estimate, listed(search, &search->kept, i));
			vec3_store(search->estimate + fitting_spin(photo),
			           quat_spin(bearings[k].rotation));
			search->estimate[fitting_lens(fitting, photo)] = bearings[k].lens;
			fitting_place(fitting, search->estimate);
			offer(search, &search->placed);
		}
	search->kept.count = 0;
	for (int i = 0; i < search->placed.count &&
	                search->placed.scores[i] <= 1.5 * search->placed.scores[0] + MARGIN;
	     i++) {
		copy(search, search->estimate, listed(search, &search->placed, i));
		fitting_adjust(fitting, search->estimate, 4 * FITTING_TOLERANCE, 8);
		fitting_adjust(fitting, search->estimate, FITTING_TOLERANCE, 8);
		offer(search, &search->kept);
	}
}

/* The one with the most marks; but after the first attempt, with some chance in it. */
static size_t
next_photo(const struct search *search, int attempt, uint64_t seed)
{
	const struct brief *brief = search->fitting->brief;
	size_t best = 0;
	double most = -1;

	for (size_t i = 0; i < brief->photos.count; i++) {
		const double worth = (double)brief->photos.items[i].mark_count *
		                     (attempt > 0 ? noise_random(seed, -1 - (double)i) : 1);

		if (!search->is_added[i] && worth > most) {
			most = worth;
			best = i;
		}
	}
	return best;
}

/* Photographs that share a lens get the mean of theirs. */
static void
tie_lenses(struct fitting *fitting, double *estimate)
{
	const struct brief *brief = fitting->brief;
	double *lenses = estimate + fitting_lens(fitting, 0);

	for (size_t i = 0; i < brief->photos.count; i++) {
		double total = 0, count = 0;

		for (size_t k = i; k < brief->photos.count; k++)
			if (brief->photos.items[k].lens == i) {
				total += lenses[k];
				count++;
			}
		lenses[i] = count > 0 ? total / count : lenses[i];
	}
	fitting->ties_lenses = true;
}

/* Later attempts start without a random share of the marks, in the hope of losing the bad ones. */
static void
run_attempt(struct search *search, int attempt, uint64_t seed, struct error *err)
{
	struct fitting *fitting = search->fitting;
	const struct brief *brief = fitting->brief;

	for (size_t i = 0; i < brief->marks.count; i++)
		search->trusts[i] = noise_random(seed, (double)i) >= 0.1 * (attempt % 4);
	memset(search->is_added, 0, sizeof search->is_added);
	memset(search->kept.estimates, 0, (size_t)fitting->count * sizeof *search->estimate);
	search->kept.count = 1;
	fitting->ties_lenses = false;
	for (size_t i = 0; i < brief->photos.count; i++)
		add_photo(search, next_photo(search, attempt, seed), err);
	copy(search, search->estimate, search->kept.estimates);
	tie_lenses(fitting, search->estimate);
	fitting_adjust(fitting, search->estimate, 4 * FITTING_TOLERANCE, 15);
	for (size_t i = 0; i < brief->marks.count; i++)
		fitting->uses[i] = true;
	for (int factor = 16; factor > 0; factor /= 4)
		fitting_adjust(fitting, search->estimate, factor * FITTING_TOLERANCE, 15);
}

static bool
is_flawless(const struct search *search, const double *estimate, double score)
{
	const struct fitting *fitting = search->fitting;

	for (size_t i = 0; i < fitting->brief->marks.count; i++)
		if (fitting_square_miss(fitting, estimate, &fitting->brief->marks.items[i]) >
		    pow(1.5 * FITTING_TOLERANCE, 2))
			return false;
	return score < fitting_cost(fitting, estimate, FITTING_TOLERANCE) + 1;
}

bool
fitting_search(struct fitting *fitting, double *estimate, uint64_t seed, struct error *err)
{
	const size_t size = (size_t)fitting->count * sizeof *estimate;
	struct search search = {
		.fitting = fitting,
		.kept = {.room = WIDTH, .estimates = memory_new(WIDTH, size, err)},
		.placed = {.room = ADJUSTED, .estimates = memory_new(ADJUSTED, size, err)},
		.estimate = memory_new(1, size, err),
		.trusts = memory_new(fitting->brief->marks.count, sizeof *search.trusts, err)};
	double best = INFINITY;

	for (int attempt = 0, repeats = 0; attempt < ATTEMPTS && repeats < 4 && !error_failed(err);
	     attempt++) {
		run_attempt(&search, attempt, noise_seed(seed, (uint64_t)attempt), err);
		const double score = score_of(&search, search.estimate);

		repeats = score < best - 0.5 ? 0 : repeats + (score < best + 0.5);
		if (score < best) {
			best = score;
			copy(&search, estimate, search.estimate);
		}
		if (is_flawless(&search, estimate, best))
			break;
	}
	free(search.kept.estimates);
	free(search.placed.estimates);
	free(search.estimate);
	free(search.trusts);
	return !error_failed(err);
}
