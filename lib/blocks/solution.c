#include "blocks/solution.h"

#include <string.h>

#include "blocks/doubt.h"
#include "geom/camera.h"
#include "math/order.h"

/* So wide a tolerance is plain least squares. */
#define PLAIN 1e4

/* A mark is bad if it misses by so many times the noise, and by so many mils and pixels. */
#define BAD_FACTOR 4.0
#define BAD_LEAST 1.5

/* Noise, in mils, that careful marks on a true model do not reach. */
#define SLOPPY 4.0

/* How many more equations the marks in use give than there are things to find. */
static double
count_spare(const struct fitting *fitting, size_t used)
{
	const struct brief *brief = fitting->brief;
	double spare = 2 * (double)used - (double)brief->unknowns.count + 1;

	for (size_t i = 0; i < brief->photos.count; i++)
		spare -=
			6 + (brief->photos.items[i].focal == 0 && brief->photos.items[i].lens == i);
	return spare;
}

/* From the median miss, allowing for how much of the noise the fit has soaked up. */
static double
measure_noise(const struct solution *solution, double *squares)
{
	const struct fitting *fitting = &solution->fitting;
	const size_t count = fitting->brief->marks.count;

	for (size_t i = 0; i < count; i++)
		squares[i] = fitting_square_miss(fitting, solution->estimate,
		                                 &fitting->brief->marks.items[i]);
	qsort(squares, count, sizeof *squares, order_doubles);
	return sqrt(squares[count / 2] / M_LN2 * 2 * (double)count /
	            fmax(count_spare(fitting, count), 1));
}

/* Sets aside the marks that miss by far more than their fellows, and fits the rest alike. */
static bool
sift_marks(struct solution *solution, struct error *err)
{
	const struct fitting *fitting = &solution->fitting;
	const struct brief *brief = fitting->brief;
	double *squares = memory_new(brief->marks.count, sizeof *squares, err), total = 0;
	size_t used = 0;

	for (int round = 0; round < 3 && squares; round++) {
		const double bound = fmax(BAD_FACTOR * measure_noise(solution, squares), BAD_LEAST);

		for (size_t i = 0; i < brief->marks.count; i++) {
			const struct brief_mark *mark = &brief->marks.items[i];

			fitting->uses[i] = fitting_square_miss(fitting, solution->estimate, mark) <
			                           bound * bound ||
			                   solution_error(solution, mark) < BAD_LEAST;
		}
		fitting_adjust(fitting, solution->estimate, PLAIN, 100);
	}
	for (size_t i = 0; i < brief->marks.count; i++)
		if (fitting->uses[i]) {
			total += 2 * fitting_square_miss(fitting, solution->estimate,
			                                 &brief->marks.items[i]);
			used++;
		}

	/* With few equations to spare their misses say little, so one miss of a mil is thrown in.
	 */
	solution->noise = sqrt((total + 1) / (fmax(count_spare(fitting, used), 0) + 1));
	free(squares);
	return !error_failed(err);
}

static void
warn_of_marks(const struct solution *solution, const struct error *err)
{
	const struct brief *brief = solution->fitting.brief;

	for (size_t i = 0; i < brief->marks.count; i++) {
		const struct brief_mark *mark = &brief->marks.items[i];

		if (!solution->fitting.uses[i])
			error_warn(err, mark->where,
			           "%s is %.1f pixels off in photo %s, and is left out", mark->name,
			           solution_error(solution, mark),
			           brief->photos.items[mark->photo].name);
	}
	if (solution->noise > SLOPPY)
		error_warn(err, (struct location){.file = brief->name},
		           "the marks fit poorly all round; check the lenses, the lengths given "
		           "and the "
		           "sides' names against --overlays");
}

static bool
check_counts(const struct brief *brief, struct error *err)
{
	for (size_t i = 0; i < brief->photos.count; i++) {
		const struct brief_photo *photo = &brief->photos.items[i];

		if (photo->mark_count < 3)
			return error_at(
				err, photo->where,
				"the camera of %s is undetermined: it needs at least 3 marked "
				"edges, and has %zu",
				photo->name, photo->mark_count);
	}
	return true;
}

static bool
apply_scale(struct solution *solution, struct error *err)
{
	const struct brief *brief = solution->fitting.brief;
	const double *found = solution->estimate + fitting_lengths(&solution->fitting);

	solution->metres = (solution->anchor == SUM_METRE ? 1 : SOLUTION_ASSUMED) /
	                   fabs(found[solution->anchor]);
	for (size_t i = 0; i < brief->unknowns.count; i++)
		solution->lengths[i] = found[i] * solution->metres;
	if (solution->anchor != SUM_METRE)
		error_warn(err, (struct location){.file = brief->name},
		           "no length is given, so the scale is set by taking %s to be %g",
		           brief->unknowns.items[solution->anchor].name,
		           solution->lengths[solution->anchor]);
	for (size_t i = 0; i < 3 * brief->blocks.count; i++) {
		const struct block *block = &brief->blocks.items[i / 3];
		const struct sum size = block_measure(block, (int)(i % 3), MEASURE_SIZE);
		const double value = blocks_sum_value(&size, solution->lengths);

		if (!(value > 0))
			return error_at(
				err, block->where,
				"the %s of %s comes out as %.3g; check which sides its marks name",
				block_measure_names[i % 3 * MEASURE_COUNT + MEASURE_SIZE],
				block->name, value);
	}
	return true;
}

bool
solution_find(struct solution *solution, const struct brief *brief, uint64_t seed,
              struct error *err)
{
	if (!check_counts(brief, err) || !fitting_create(&solution->fitting, brief, err) ||
	    !(solution->estimate =
	              memory_new((size_t)solution->fitting.count, sizeof(double), err)) ||
	    !(solution->lengths = memory_new(brief->unknowns.count, sizeof(double), err)) ||
	    !fitting_search(&solution->fitting, solution->estimate, seed, err) ||
	    !sift_marks(solution, err))
		return false;
	warn_of_marks(solution, err);
	if (!solution_find_anchor(solution, err) || !apply_scale(solution, err))
		return false;
	solution_warn_of_doubt(solution, err);
	return true;
}

struct camera
solution_camera(const struct solution *solution, size_t photo)
{
	const struct brief_photo *own = &solution->fitting.brief->photos.items[photo];
	const double *estimate = solution->estimate,
		     focal = exp(estimate[fitting_lens(&solution->fitting, photo)]) *
	                     brief_diagonal(own);

	return (struct camera){
		.position =
			vec3_scale(vec3_load(estimate + fitting_position(photo)), solution->metres),
		.rotation = quat_from_spin(vec3_load(estimate + fitting_spin(photo))),
		.fov = fov_from_tangent(own->height / 2 / focal),
		.shift = {(own->width / 2 - own->center.x) / focal,
	                  (own->center.y - own->height / 2) / focal}};
}

double
solution_error(const struct solution *solution, const struct brief_mark *mark)
{
	return sqrt(fitting_square_miss(&solution->fitting, solution->estimate, mark)) *
	       brief_diagonal(&solution->fitting.brief->photos.items[mark->photo]) / FITTING_MILS;
}

void
solution_free(struct solution *solution)
{
	fitting_free(&solution->fitting);
	free(solution->estimate);
	free(solution->lengths);
}
