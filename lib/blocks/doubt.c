#include "blocks/doubt.h"

#include <string.h>

/* What a mil of noise moves by this share of the building, or so many radians, is undetermined. */
#define FREE 0.5

/* A size or a focal length whose deviation is this share of it earns a warning. */
#define LOOSE 0.05

/* So does a camera whose deviation about an axis is so many degrees. */
#define WOBBLY 1.0

enum { MOST_NAMED = 12, MOST_ANCHORS = 24 };

struct roll {
	struct buffer text;
	int count;
};

static void
call(struct roll *roll, const char *prefix, const char *name)
{
	if (roll->count++ < MOST_NAMED)
		buffer_print(&roll->text, "%s%s%.40s", roll->count > 1 ? ", " : "", prefix, name);
	else if (roll->count == MOST_NAMED + 1)
		buffer_add_text(&roll->text, " and more");
}

/* Of a sum of the estimate's numbers from `first` on, for a mil of noise. */
static double
spread_of(const struct fitting *fitting, const struct sum *sum, int first)
{
	memset(fitting->step, 0, (size_t)fitting->count * sizeof *fitting->step);
	for (int i = 0; i < sum->count; i++)
		fitting->step[first + sum->terms[i].unknown] = sum->terms[i].factor;
	normal_solve(&fitting->normal, fitting->step);
	return sqrt(fabs(blocks_sum_value(sum, fitting->step + first)));
}

static bool
is_free(const struct fitting *fitting, int index, double unit)
{
	const struct sum one = sum_of(index);

	return !(spread_of(fitting, &one, 0) < FREE * unit);
}

static bool
gives_lengths(const struct brief *brief)
{
	for (size_t i = 0; i < 3 * BLOCK_CORNERS * brief->blocks.count; i++) {
		const struct sum *sum =
			block_coordinate(&brief->blocks.items[i / 3 / BLOCK_CORNERS],
		                         (int)(i / 3 % BLOCK_CORNERS), (int)(i % 3));

		for (int k = 0; k < sum->count; k++)
			if (sum->terms[k].unknown == SUM_METRE)
				return true;
	}
	return false;
}

/* Holds one unknown, and lists what is free in spite of that. */
static struct roll
list_free_things(const struct solution *solution, int anchor)
{
	const struct fitting *fitting = &solution->fitting;
	const struct brief *brief = fitting->brief;
	const int first = fitting_lengths(fitting);
	const double size =
		vec3_length(bounds_size(brief_bounds(brief, solution->estimate + first)));
	struct roll roll = {0};

	fitting_linearize(fitting, solution->estimate, INFINITY);
	normal_pull(&fitting->normal, first + anchor, 0, 1e18);
	normal_factor(&fitting->normal, 0, 1e-4 / fmax(size * size, 1));
	for (int i = !gives_lengths(brief); i < (int)brief->unknowns.count; i++)
		if (is_free(fitting, first + i,
		            i == SUM_METRE ? fabs(solution->estimate[first]) : size))
			call(&roll, "", brief->unknowns.items[i].name);
	for (size_t i = 0; i < brief->photos.count; i++) {
		const struct brief_photo *photo = &brief->photos.items[i];
		const double distance =
			size + vec3_length(vec3_load(solution->estimate + fitting_position(i)));
		bool is_loose = false;

		for (int k = 0; k < 6; k++)
			is_loose |= is_free(fitting, fitting_spin(i) + k, k < 3 ? 1 : distance);
		if (photo->focal == 0 && photo->lens == i &&
		    is_free(fitting, fitting_lens(fitting, i), 1))
			call(&roll, "the focal length of ", photo->name);
		if (is_loose)
			call(&roll, "the camera of ", photo->name);
	}
	return roll;
}

/*
 * If what is held is itself free, everything seems so. Others are then tried, to find the shortest
 * account of what is missing.
 */
bool
solution_find_anchor(struct solution *solution, struct error *err)
{
	const struct brief *brief = solution->fitting.brief;
	const int first = gives_lengths(brief) ? SUM_METRE : SUM_METRE + 1;
	struct roll shortest = list_free_things(solution, solution->anchor = first);

	for (int i = first + 1;
	     shortest.count > 0 && i < MOST_ANCHORS && i < (int)brief->unknowns.count; i++) {
		struct roll roll = list_free_things(solution, i);

		if (roll.count < shortest.count && (roll.count > 0 || first != SUM_METRE)) {
			buffer_free(&shortest.text);
			shortest = roll;
			solution->anchor = i;
		} else {
			buffer_free(&roll.text);
		}
	}
	if (shortest.count > 0)
		error_at(err, (struct location){.file = brief->name},
		         "the marks leave undetermined: %s; mark more edges, or give values or "
		         "relations",
		         buffer_text(&shortest.text));
	buffer_free(&shortest.text);
	return !error_failed(err);
}

double
solution_deviation(const struct solution *solution, const struct sum *sum)
{
	return spread_of(&solution->fitting, sum, fitting_lengths(&solution->fitting)) *
	       solution->noise * solution->metres;
}

double
solution_lens_deviation(const struct solution *solution, size_t photo)
{
	const struct sum lens = sum_of(fitting_lens(&solution->fitting, photo));

	return solution->fitting.brief->photos.items[photo].focal > 0
	               ? 0
	               : spread_of(&solution->fitting, &lens, 0) * solution->noise;
}

static void
warn_of_cameras(const struct solution *solution, const struct error *err)
{
	const struct brief *brief = solution->fitting.brief;
	struct roll roll = {0};

	for (size_t i = 0; i < brief->photos.count; i++) {
		double widest = 0;

		for (int axis = 0; axis < 3; axis++) {
			const struct sum spin = sum_of(fitting_spin(i) + axis);

			widest = fmax(widest,
			              spread_of(&solution->fitting, &spin, 0) * solution->noise);
		}
		if (widest > radians(WOBBLY))
			call(&roll, "", brief->photos.items[i].name);
	}
	if (roll.count > 0)
		error_warn(
			err, (struct location){.file = brief->name},
			"these cameras may be out by over %g degree: %s; mark more edges on them",
			WOBBLY, buffer_text(&roll.text));
	buffer_free(&roll.text);
}

void
solution_warn_of_doubt(const struct solution *solution, const struct error *err)
{
	const struct brief *brief = solution->fitting.brief;
	struct roll roll = {0};

	for (size_t i = 0; i < 3 * brief->blocks.count; i++) {
		const struct block *block = &brief->blocks.items[i / 3];
		const struct sum size = block_measure(block, (int)(i % 3), MEASURE_SIZE);
		static const char *const prefixes[] = {"the width of ", "the height of ",
		                                       "the depth of "};

		if (solution_deviation(solution, &size) >
		    LOOSE * blocks_sum_value(&size, solution->lengths))
			call(&roll, prefixes[i % 3], block->name);
	}
	for (size_t i = 0; i < brief->photos.count; i++)
		if (brief->photos.items[i].lens == i &&
		    solution_lens_deviation(solution, i) > LOOSE)
			call(&roll, "the focal length of ", brief->photos.items[i].name);
	if (roll.count > 0)
		error_warn(err, (struct location){.file = brief->name},
		           "these may be out by over %g%%: %s; see --dimensions", 100 * LOOSE,
		           buffer_text(&roll.text));
	buffer_free(&roll.text);
	warn_of_cameras(solution, err);
}
