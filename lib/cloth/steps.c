/* A slice is a few rounds, each with its own wind and contacts, and a round is many steps. */
#include "cloth/steps.h"

#include "cloth/batches.h"
#include "cloth/passes.h"
#include "cloth/rests.h"

/* The longest round in seconds, and the most steps in one. */
#define ROUND (1.0 / 240)
enum { FEWEST_STEPS = 3, MOST_STEPS = 16, MOST_ROPE_STEPS = 64, SETTLING_STEPS = 200 };

/*
 * A step, as a share of the time that a wave takes along one thread of a hanging piece. One pass
 * leaves threads stretched by about its square.
 */
#define CLOTH_STEP 0.12
#define ROPE_STEP 0.04

/* The same for the sharpest ripple of a stiff piece, which longer steps would leave limp. */
#define BENDING_STEP 0.125

/* Damping is that of ripples this long, in metres; shorter ones die sooner. */
#define RIPPLE 0.5

/* Whether it is pinned to a body, or last lay against one that outweighs it. */
static bool
bears_load(const struct piece *piece)
{
	const double span = piece->weave.span;
	const double mass =
		piece->stuff.density * (piece->weave.type == WEAVE_ROPE ? span : span * span);

	for (size_t i = 0; i < piece->holds.count; i++)
		if (piece->holds.items[i].gives)
			return true;
	for (size_t i = 0; i < piece->rests.count; i++)
		if (piece->rests.items[i].give > 0 && piece->rests.items[i].give * mass < 1)
			return true;
	return false;
}

static int
steps_in_round(const struct piece *piece, const struct setting *setting, double seconds,
               bool is_alone)
{
	const struct weave *weave = &piece->weave;
	const bool is_fine = weave->type == WEAVE_ROPE && is_alone;
	const double wave =
		sqrt(fmax(vec3_length(setting->air->gravity), USUAL_GRAVITY) * weave->span);
	const double pulling = (is_fine ? ROPE_STEP : CLOTH_STEP) * weave->spacing / wave;
	const double bending = BENDING_STEP * weave->spacing * weave->spacing *
	                       sqrt(piece->stuff.density / piece->stuff.bend);
	const int most = is_fine ? MOST_ROPE_STEPS : MOST_STEPS;

	return bears_load(piece)
	               ? most
	               : (int)clamp(ceil(seconds * setting->quality / fmin(pulling, bending)),
	                            FEWEST_STEPS, most);
}

static struct bounds
reach_of(const struct piece *piece, const struct sweep *sweep, double seconds)
{
	const struct bounds way = bounds_add(sweep->velocities, vec3(0, 0, 0));

	return bounds_widen(
		(struct bounds){
			vec3_step(vec3_add(piece->origin, sweep->places.low), way.low, seconds),
			vec3_step(vec3_add(piece->origin, sweep->places.high), way.high, seconds)},
		piece->widest_ball);
}

struct bounds
steps_reach(const struct piece *piece, double seconds)
{
	const struct sweep sweep = SIMD_PICK(cloth_survey)(piece);

	return reach_of(piece, &sweep, seconds);
}

/* Floats are finest near the origin. */
static void
recentre(struct piece *piece)
{
	const struct vec3 centre = bounds_centre(SIMD_PICK(cloth_survey)(piece).places);

	if (!(vec3_length(centre) > piece->weave.span / 4))
		return;
	piece->origin = vec3_add(piece->origin, centre);
	piece->drift = vec3_sub(piece->drift, centre);
	for (size_t i = 0; i < piece->weave.knots.count; i++)
		bead_move(&piece->places[i], centre, -1);
}

static bool
prepare(struct piece *piece, double step, struct error *err)
{
	if (!piece->is_tethered || piece->step != step)
		batches_tune(piece, step);
	recentre(piece);
	return piece->is_tethered || tethers_tie(piece, err);
}

struct round {
	struct piece *const *pieces;
	size_t count;
	struct folds *folds;
	int steps;
	double from, to; /* shares of the slice */
	double seconds;
};

/* Widens `velocities` by those of the piece. */
static bool
begin_round(struct piece *piece, const struct round *round, struct setting *setting,
            struct bounds *velocities, struct error *err)
{
	const struct sweep sweep = SIMD_PICK(cloth_survey)(piece);
	const double fineness = RIPPLE / (2 * M_PI * piece->weave.spacing);
	const double soothing = piece->stuff.damping * round->seconds * fineness * fineness;

	*velocities = bounds_join(*velocities, sweep.velocities);
	SIMD_PICK(cloth_blow)
	(piece, setting->air, sweep.mean, setting->time + round->from * setting->seconds,
	 round->seconds);
	SIMD_PICK(cloth_soothe)(piece, (float)(soothing / (1 + soothing)));
	holds_aim(piece, setting, round->from, round->to);
	return rests_find(piece, setting, reach_of(piece, &sweep, round->seconds), round->seconds,
	                  err);
}

static void
take_step(const struct round *round, struct setting *setting, double share)
{
	const struct instant instant = {share, round->from + (round->to - round->from) * share,
	                                share * round->seconds};

	for (size_t i = 0; i < round->count; i++) {
		SIMD_PICK(cloth_guess)(round->pieces[i], setting->air->gravity);
		holds_lead(round->pieces[i], instant);
		SIMD_PICK(cloth_tighten)(round->pieces[i]);
		holds_pull(round->pieces[i], setting, instant);
	}
	folds_solve(round->folds);
	for (size_t i = 0; i < round->count; i++) {
		rests_solve(round->pieces[i], setting, instant);
		SIMD_PICK(cloth_react)(round->pieces[i]);
	}
}

static bool
take_round(const struct round *round, struct setting *setting, struct error *err)
{
	struct folds *folds = round->folds;
	struct bounds velocities = BOUNDS_EMPTY;

	if (round->from > 0 && !surroundings_seek(&setting->surroundings, round->from, err))
		return false;
	for (size_t i = 0; i < round->count; i++)
		if (!begin_round(round->pieces[i], round, setting, &velocities, err))
			return false;
	const struct vec3 range = bounds_size(velocities);
	const double closing = vec3_greatest(range) * round->seconds;

	if ((round->from == 0 || folds->leeway < closing) &&
	    !folds_find(folds, round->pieces, round->count, (1 - round->from) * setting->seconds,
	                err))
		return false;
	folds->leeway -= closing;
	for (int step = 1; step <= round->steps; step++)
		take_step(round, setting, (double)step / round->steps);
	return true;
}

bool
steps_take(struct piece *const *pieces, size_t count, struct folds *folds, struct setting *setting,
           struct error *err)
{
	const int rounds = (int)ceil(setting->seconds * setting->quality / ROUND - 1e-6);
	struct round round = {pieces, count, folds, .seconds = setting->seconds / rounds};

	for (size_t i = 0; i < count; i++) {
		const int steps = steps_in_round(pieces[i], setting, round.seconds, count == 1);

		round.steps = steps > round.steps ? steps : round.steps;
	}
	for (size_t i = 0; i < count; i++)
		if (!prepare(pieces[i], round.seconds / round.steps, err))
			return false;
	for (int i = 0; i < rounds; i++) {
		round.from = (double)i / rounds;
		round.to = (double)(i + 1) / rounds;
		if (!take_round(&round, setting, err))
			return false;
	}
	return surroundings_settle(&setting->surroundings, err);
}

bool
steps_settle(struct piece *piece, const struct setting *setting, struct error *err)
{
	if (!prepare(piece, setting->seconds, err))
		return false;
	for (int i = 0; i < SETTLING_STEPS; i++)
		SIMD_PICK(cloth_tighten)(piece);
	return true;
}
