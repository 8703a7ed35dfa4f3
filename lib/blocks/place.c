/*
 * The second stage. Once its camera's rotation is known, a mark gives a plane through the camera
 * that its edge must lie in, which is linear in the lengths and the position.
 */
#include <string.h>

#include "blocks/fitting.h"
#include "math/bounds.h"

/*
 * Shrinking everything to a point would meet those equations, so two weak pulls are added: on each
 * edge to lie at a fair distance in front of its camera, and on each length toward its guess. These
 * are the misses in mils that are as bad as being wholly out.
 */
#define DISTANCE_PULL 10.0
#define LENGTH_PULL 2.0

/* The first round trusts every mark, and later ones less and less those that miss. */
static const double tolerances[] = {INFINITY, 60, 30, 15, 8, 4};

/* From which a building 1 across would fill as much of each photograph as its marks do. */
static void
guess_distances(double *distances, const struct fitting *fitting, const double *estimate)
{
	const struct brief *brief = fitting->brief;
	struct bounds spreads[BRIEF_MOST_PHOTOS];

	for (size_t i = 0; i < brief->photos.count; i++)
		spreads[i] = BOUNDS_EMPTY;
	for (size_t i = 0; i < 2 * brief->marks.count; i++) {
		const struct brief_mark *mark = &brief->marks.items[i / 2];

		spreads[mark->photo] =
			bounds_add(spreads[mark->photo], fitting_ray(brief, mark, i % 2, 0));
	}
	for (size_t i = 0; i < brief->photos.count; i++)
		distances[i] = FITTING_MILS * exp(estimate[fitting_lens(fitting, i)]) /
		               vec3_length(bounds_size(spreads[i]));
}

static void
add_equation(const struct fitting *fitting, const struct brief_mark *mark, int end,
             struct vec3 vector, double target, double weight)
{
	struct normal_row row;

	row.count = 0;
	row.target = target;
	fitting_add_end(fitting, &row, mark, end, vector);
	normal_add(&fitting->normal, &row, weight);
}

static void
add_mark(const struct fitting *fitting, const double *estimate, const struct brief_mark *mark,
         double distance, double tolerance)
{
	const struct sighting seen = fitting_sight(fitting, estimate, mark);
	const struct vec3 from = quat_rotate(seen.rotation, seen.rays[0]),
			  to = quat_rotate(seen.rotation, seen.rays[1]),
			  ahead = vec3_unit(vec3_add(from, to), from);
	const double trust = isinf(tolerance) ? 1 : sighting_trust(&seen, tolerance),
		     weight = trust * pow(seen.rays[0].z / distance, 2),
		     pull = trust * pow(DISTANCE_PULL / distance, 2);

	if (brief_mark_slopes(mark)) {
		for (int end = 0; end < 2; end++) {
			add_equation(fitting, mark, end, vec3_unit(vec3_cross(from, to), ahead), 0,
			             weight / 2);
			add_equation(fitting, mark, end, ahead, distance, pull / 4);
		}
		return;
	}
	/* Both vectors are square to the edge, so that it does not matter where that ends. */
	const struct vec3 toward = vec3_reject(ahead, mark->direction);

	add_equation(fitting, mark, 0, vec3_unit(vec3_cross(ahead, mark->direction), ahead), 0,
	             2 * weight);
	add_equation(fitting, mark, 0, toward, distance * vec3_dot(toward, toward), pull);
}

/* Such that the largest number among the blocks is a fair share of the building. */
static double
guess_metre(const struct brief *brief)
{
	double largest = 0;

	for (size_t i = 0; i < brief->blocks.count; i++)
		for (int side = 0; side < BLOCK_SIDES; side++) {
			const struct sum *sum = &brief->blocks.items[i].base[side / 2][side % 2];

			for (int k = 0; k < sum->count; k++)
				if (sum->terms[k].unknown == SUM_METRE)
					largest = fmax(largest, fabs(sum->terms[k].factor));
		}
	return largest > 0 ? 0.3 / largest : 1;
}

void
fitting_place(const struct fitting *fitting, double *estimate)
{
	const struct brief *brief = fitting->brief;
	const int first = fitting_lengths(fitting);
	const double metre = guess_metre(brief);
	double distances[BRIEF_MOST_PHOTOS], *found = fitting->normal.values;

	guess_distances(distances, fitting, estimate);
	for (size_t round = 0; round < COUNT_OF(tolerances); round++) {
		normal_clear(&fitting->normal);
		for (size_t i = 0; i < brief->marks.count; i++)
			if (fitting->uses[i])
				add_mark(fitting, estimate, &brief->marks.items[i],
				         distances[brief->marks.items[i].photo], tolerances[round]);
		normal_pull(&fitting->normal, first + SUM_METRE, metre,
		            pow(LENGTH_PULL * 0.3 / metre, 2));
		for (size_t i = SUM_METRE + 1; i < brief->unknowns.count; i++)
			normal_pull(&fitting->normal, first + (int)i,
			            brief->unknowns.items[i].guess, LENGTH_PULL * LENGTH_PULL);
		normal_factor(&fitting->normal, 0, 1e-6);
		normal_solve(&fitting->normal, found);
		memcpy(estimate + first, found + first, brief->unknowns.count * sizeof *found);
		for (size_t i = 0; i < brief->photos.count; i++)
			memcpy(estimate + fitting_position(i), found + fitting_position(i),
			       3 * sizeof *found);
	}
}
