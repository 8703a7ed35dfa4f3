/* Gauss and Newton's method, with Cauchy's weights. */
#include "panorama/bundle.h"

#include <string.h>

#include "math/dense.h"

/* What a link's ties depend on: a turn about each axis of the world, and two numbers of the lens.
 */
enum { FOCAL = 3, DISTORTION, CAUSES, OF_LENS = CAUSES - FOCAL };

#define NUDGE 1e-6
#define MOST_DISTORTION 0.2

double
bundle_misfit(const struct link *link, const struct lens *lens, struct mat3 turn)
{
	double sum = 0, weight = 1e-9;

	for (size_t i = 0; i < link->ties.count; i++) {
		const struct tie *tie = &link->ties.items[i];

		sum += tie->weight *
		       log(spot_distance(lens_carry(lens, turn, tie->from), tie->to) + 0.02);
		weight += tie->weight;
	}
	return exp(sum / weight);
}

struct equations {
	double matrix[CAUSES * CAUSES], values[CAUSES];
};

/* The turns are those of the link's first photograph. The second's have the opposite effect. */
static struct equations
equations_of(const struct bundle *bundle, const struct link *link)
{
	const struct quat from = bundle->turns[link->from], to = bundle->turns[link->to];
	const struct mat3 turn = lens_turn(from, to);
	const double tolerance = 2 * bundle_misfit(link, bundle->lens, turn);
	struct lens lenses[OF_LENS] = {*bundle->lens, *bundle->lens};
	struct mat3 turns[3];
	struct equations sums = {0};

	for (int i = 0; i < 3; i++)
		turns[i] = lens_turn(
			quat_mul(quat_from_spin(vec3_scale(vec3_axis(i), NUDGE)), from), to);
	lenses[0].focal *= 1 + NUDGE;
	lenses[1].distortion += NUDGE;
	for (size_t i = 0; i < link->ties.count; i++) {
		const struct tie *tie = &link->ties.items[i];
		const struct vec3 way = lens_way(bundle->lens, tie->from);
		const struct spot at = lens_spot(bundle->lens, mat3_apply(turn, way));
		const double off = spot_distance(at, tie->to) / tolerance,
			     root = sqrt(tie->weight / (1 + off * off));
		double across[CAUSES], down[CAUSES];

		for (int j = 0; j < CAUSES; j++) {
			const struct spot moved =
				j < FOCAL ? lens_spot(bundle->lens, mat3_apply(turns[j], way))
					  : lens_carry(&lenses[j - FOCAL], turn, tie->from);

			across[j] = (moved.x - at.x) * (root / NUDGE);
			down[j] = (moved.y - at.y) * (root / NUDGE);
			sums.values[j] += root * (across[j] * (tie->to.x - at.x) +
			                          down[j] * (tie->to.y - at.y));
		}
		dense_add_square(sums.matrix, across, CAUSES);
		dense_add_square(sums.matrix, down, CAUSES);
	}
	return sums;
}

/* The unknowns are three for each photograph, and then the lens's. */
struct system {
	double *matrix, *values;
	int size;
};

static void
add_link(const struct system *system, const struct link *link, const struct equations *sums)
{
	struct {
		int cause, unknown, sign;
	} terms[CAUSES + 3];

	for (int i = 0; i < CAUSES + 3; i++) {
		const bool is_second = i >= CAUSES;

		terms[i].cause = i % CAUSES;
		terms[i].unknown = is_second   ? 3 * link->to + i - CAUSES
		                   : i < FOCAL ? 3 * link->from + i
		                               : system->size - CAUSES + i;
		terms[i].sign = is_second ? -1 : 1;
	}
	for (int i = 0; i < CAUSES + 3; i++) {
		system->values[terms[i].unknown] += terms[i].sign * sums->values[terms[i].cause];
		for (int j = 0; j < CAUSES + 3; j++) {
			const int a = terms[i].cause, b = terms[j].cause;

			system->matrix[terms[i].unknown * system->size + terms[j].unknown] +=
				terms[i].sign * terms[j].sign *
				sums->matrix[a < b ? a * CAUSES + b : b * CAUSES + a];
		}
	}
}

static void
hold(const struct system *system, int unknown, double firmness, double wanted_change)
{
	system->matrix[unknown * system->size + unknown] += firmness;
	system->values[unknown] += firmness < BELIEF_FIXED ? firmness * wanted_change : 0;
}

/* Returns about how many pixels it moved anything. */
static double
take_step(const struct bundle *bundle, const struct system *system)
{
	const size_t size = (size_t)system->size;
	struct lens *lens = bundle->lens;
	double largest = 0;

	memset(system->matrix, 0, size * size * sizeof(double));
	memset(system->values, 0, size * sizeof(double));
	for (size_t i = 0; i < bundle->link_count; i++) {
		const struct equations sums = equations_of(bundle, &bundle->links[i]);

		add_link(system, &bundle->links[i], &sums);
	}
	for (int i = 0; i < 3 * bundle->count; i++)
		hold(system, i, i < 3 ? 1e6 * BELIEF_FIXED : 1, 0);
	hold(system, system->size - 2, bundle->belief.focal_firmness,
	     log(bundle->belief.focal / lens->focal));
	hold(system, system->size - 1, bundle->belief.distortion_firmness, -lens->distortion);
	dense_solve(system->matrix, system->values, system->size);
	for (size_t i = 0; i < size; i++)
		if (!(fabs(system->values[i]) <= largest))
			largest = fabs(system->values[i]);
	if (!isfinite(largest))
		return 0;
	const double share = fmin(1, 0.25 / fmax(fabs(system->values[size - 2]), 1e-9));

	for (size_t i = 1; i < (size_t)bundle->count; i++)
		bundle->turns[i] = quat_unit(quat_mul(
			quat_from_spin(vec3_scale(vec3_load(system->values + 3 * i), share)),
			bundle->turns[i]));
	lens->focal *= exp(share * system->values[size - 2]);
	lens->distortion = clamp(lens->distortion + share * system->values[size - 1],
	                         -MOST_DISTORTION, MOST_DISTORTION);
	return largest * lens->focal;
}

bool
bundle_adjust(const struct bundle *bundle, int most_steps, struct error *err)
{
	const size_t size = 3 * (size_t)bundle->count + OF_LENS;
	double *memory = memory_new(size * (size + 1), sizeof(double), err);

	if (!memory)
		return false;
	const struct system system = {memory + size, memory, (int)size};

	for (int i = 0; i < most_steps && take_step(bundle, &system) > 0.005; i++)
		continue;
	free(memory);
	return true;
}

void
bundle_adjust_link(struct link *link, struct lens *lens, struct belief belief)
{
	enum { SIZE = 3 * 2 + OF_LENS, MOST_STEPS = 8 };
	double matrix[SIZE * SIZE], values[SIZE];
	struct quat turns[] = {QUAT_IDENTITY, link->turn};
	struct link alone = *link;

	alone.from = 0;
	alone.to = 1;
	const struct bundle bundle = {turns, 2, lens, belief, &alone, 1};

	for (int i = 0;
	     i < MOST_STEPS && take_step(&bundle, &(struct system){matrix, values, SIZE}) > 0.1;
	     i++)
		continue;
	link->turn = turns[1];
}
