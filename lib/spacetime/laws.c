#include "spacetime/laws.h"

#include <assert.h>

#include "base/memory.h"
#include "math/ease.h"
#include "spacetime/optimiser.h"

/* The laws are held at the ends and the middle of each span. */
enum { STEPS = 2 * LEAP_SPANS, SAMPLES = STEPS + 1 };

/* There is a block for each sample of each phase, and then these. */
enum { BLOCK_TAKE_OFF = PHASE_COUNT * SAMPLES, BLOCK_TOUCHDOWN, BLOCK_COUNT };

enum law { LAW_EFFORT, LAW_MOTION, LAW_BALANCE, LAW_GRIP, LAW_GROUND, LAW_LIMIT, LAW_STRENGTH };

static const char *const hindrances[] = {
	[LAW_EFFORT] = "the effort is beyond measure",
	[LAW_MOTION] = "it cannot gather the speed, or lose it again",
	[LAW_BALANCE] = "its foot would tip",
	[LAW_GRIP] = "its foot would slip",
	[LAW_GROUND] = "it would not clear the ground",
	[LAW_LIMIT] = "its hinges cannot turn far enough",
	[LAW_STRENGTH] = "its hinges have too little torque",
};

/* Momenta are small numbers, so their laws are scaled to weigh as much as the rest. */
#define MOMENTUM_SCALE 10

static void
add(struct rows *rows, enum row_kind kind, enum law law, double value)
{
	assert(rows->count < BLOCK_MOST_ROWS);
	rows->items[rows->count++] = (struct row){value, kind, (int)law};
}

static void
add_within(struct rows *rows, enum law law, double value, double low, double high)
{
	add(rows, ROW_POSITIVE, law, value - low);
	add(rows, ROW_POSITIVE, law, high - value);
}

static void
add_equal(struct rows *rows, struct vec2 a, struct vec2 b)
{
	add(rows, ROW_ZERO, LAW_MOTION, a.x - b.x);
	add(rows, ROW_ZERO, LAW_MOTION, a.y - b.y);
}

/* The ground pushes within its cone of friction, and from a point under the sole. */
static void
add_support(struct rows *rows, const struct linkage *linkage, const struct loads *loads)
{
	const double push = SOLE_MARGIN * loads->force.y, grip = linkage->friction * push;

	add_within(rows, LAW_GRIP, loads->force.x, -grip, grip);
	add_within(rows, LAW_BALANCE, loads->torques[0] / linkage->sole, -push, push);
}

static void
add_effort(struct rows *rows, const struct linkage *linkage, const struct posture *posture,
           const struct loads *loads, double weight)
{
	const double limbs = 1 - linkage->links[0].mass;

	for (int i = 1; i < linkage->count; i++) {
		const double strength = linkage->links[i].strength;

		add(rows, ROW_COST, LAW_EFFORT, weight * loads->torques[i]);
		add(rows, ROW_COST, LAW_EFFORT, weight * limbs * EFFORT_HASTE * posture->rates[i]);
		add(rows, ROW_COST, LAW_EFFORT,
		    weight * limbs * EFFORT_JOLT * posture->accelerations[i]);
		add(rows, ROW_COST, LAW_EFFORT,
		    weight * limbs * EFFORT_STRAIN * posture->angles[i]);
		if (isfinite(strength))
			add_within(rows, LAW_STRENGTH, loads->torques[i], -strength, strength);
	}
}

/* Holds a Bezier point of the curve between samples, and so all of that curve, within limits. */
static void
add_limits(struct rows *rows, const struct linkage *linkage, const struct posture *posture,
           double step)
{
	for (int i = 1; i < linkage->count; i++)
		add_within(rows, LAW_LIMIT, posture->angles[i] + posture->rates[i] * step / 3,
		           linkage->links[i].low, linkage->links[i].high);
}

/* The height above the foot's pivot of a link's lowest corner, among those on one side or all. */
static double
lowest(const struct link *link, const struct link_motion *motion, int side)
{
	double least = 1;

	for (int i = 0; i < link->corner_count; i++) {
		const double height = vec2_turn(link->corners[i], motion->turn).y;

		if (height < least && link->corners[i].x * side >= 0)
			least = height;
	}
	return motion->pivot.place.y + least;
}

static void
add_clearance(struct rows *rows, const struct linkage *linkage, const struct movement *movement,
              double height)
{
	for (int i = 1; i < linkage->count; i++)
		add(rows, ROW_POSITIVE, LAW_GROUND,
		    height + lowest(&linkage->links[i], &movement->links[i], 0));
}

/*
 * The height that a flying figure must keep above: the summit while any of the sole is half way,
 * sloping to the ground at each end. A jump too short for that goes by the time, not the distance.
 */
static double
floor_under(const struct leap *leap, const struct instant *instant, double share)
{
	const double sole = leap->linkage.sole / fabs(leap->to.x), summit = leap_summit(leap);
	const bool is_short = !(sole < 0.4);
	const double way = is_short ? share : instant->foot.place.x / leap->to.x;
	const double slope = is_short ? 0.5 : 0.5 - sole;

	if (way < 0.5)
		return summit * ease(way / slope);
	return leap->to.y + (summit - leap->to.y) * ease((1 - way) / slope);
}

static void
add_airborne(struct rows *rows, const struct leap *leap, const struct instant *instant,
             double share)
{
	const double height = instant->foot.place.y - floor_under(leap, instant, share);

	add_clearance(rows, &leap->linkage, &instant->movement, height);
	for (int side = -1; side <= 1; side += 2)
		add(rows, ROW_POSITIVE, LAW_GROUND,
		    height + lowest(leap->linkage.links, instant->movement.links, side));
}

static void
add_momentum(struct rows *rows, const struct leap *leap, const double *unknowns,
             const struct instant *instant)
{
	add(rows, ROW_ZERO, LAW_MOTION,
	    MOMENTUM_SCALE *
	            (instant->movement.momentum - unknowns[leap_extra(leap, EXTRA_MOMENTUM)]));
}

static void
add_sample(struct rows *rows, const struct leap *leap, const double *unknowns, enum phase phase,
           int sample)
{
	const struct linkage *linkage = &leap->linkage;
	const bool is_middle = sample % 2 == 1, is_end = sample % STEPS == 0;
	const double share = (double)sample / STEPS,
		     step = leap_length(leap, unknowns, phase) / STEPS;
	const double weight = sqrt(step * (is_end ? 1 : is_middle ? 4 : 2) / 3); /* Simpson's */
	struct instant instant;
	struct loads loads;

	leap_sample(leap, unknowns, phase, share, &instant);
	linkage_loads(linkage, &instant.movement, vec2_add(instant.foot.acceleration, vec2(0, 1)),
	              &loads);
	add_effort(rows, linkage, &instant.posture, &loads, weight);
	add_limits(rows, linkage, &instant.posture, sample > 0 ? -step : 0);
	add_limits(rows, linkage, &instant.posture, sample < STEPS ? step : 0);
	if (phase != PHASE_FLIGHT) {
		add_support(rows, linkage, &loads);
		add_clearance(rows, linkage, &instant.movement, 0);
		return;
	}
	/* A spline can keep the momentum exactly only once a span. In between, its drift is dear.
	 */
	add(rows, ROW_COST, LAW_EFFORT, weight * EFFORT_DRIFT * loads.torques[0]);
	if (is_middle || is_end)
		add_momentum(rows, leap, unknowns, &instant);
	if (!is_end)
		add_airborne(rows, leap, &instant, share);
}

/* The pose is the same on both sides of a change of phase. */
static void
add_seam(struct rows *rows, const struct linkage *linkage, const struct instant *before,
         const struct instant *after)
{
	add_equal(rows, before->foot.place, after->foot.place);
	for (int i = 0; i < linkage->count; i++)
		add(rows, ROW_ZERO, LAW_MOTION,
		    before->posture.angles[i] - after->posture.angles[i]);
}

/* No speed changes at once, and both heel and toe set off upward. */
static void
add_take_off(struct rows *rows, const struct leap *leap, const double *unknowns)
{
	struct instant before, after;

	leap_sample(leap, unknowns, PHASE_PUSH, 1, &before);
	leap_sample(leap, unknowns, PHASE_FLIGHT, 0, &after);
	add_seam(rows, &leap->linkage, &before, &after);
	add_equal(rows, before.foot.velocity, after.foot.velocity);
	for (int i = 0; i < leap->linkage.count; i++)
		add(rows, ROW_ZERO, LAW_MOTION, before.posture.rates[i] - after.posture.rates[i]);
	add_within(rows, LAW_GROUND, after.posture.accelerations[0] * leap->linkage.sole,
	           -after.foot.acceleration.y, after.foot.acceleration.y);
}

/* Heel and toe come down, and a blow from the ground stops them. Muscles can give no blow. */
static void
add_touchdown(struct rows *rows, const struct leap *leap, const double *unknowns)
{
	struct instant before, after;
	struct loads impulses;

	leap_sample(leap, unknowns, PHASE_FLIGHT, 1, &before);
	leap_sample(leap, unknowns, PHASE_LANDING, 0, &after);
	add_seam(rows, &leap->linkage, &before, &after);
	add_within(rows, LAW_GROUND, before.posture.rates[0] * leap->linkage.sole,
	           before.foot.velocity.y, -before.foot.velocity.y);
	linkage_blow(&leap->linkage, &before.movement, before.foot.velocity, &after.movement,
	             &impulses);
	add_support(rows, &leap->linkage, &impulses);
	add(rows, ROW_COST, LAW_EFFORT, EFFORT_BLOW * impulses.force.y);
	for (int i = 1; i < leap->linkage.count; i++)
		add(rows, ROW_ZERO, LAW_MOTION, MOMENTUM_SCALE * impulses.torques[i]);
}

static void
evaluate(const void *context, int block, const double *unknowns, struct rows *rows)
{
	if (block == BLOCK_TAKE_OFF)
		add_take_off(rows, context, unknowns);
	else if (block == BLOCK_TOUCHDOWN)
		add_touchdown(rows, context, unknowns);
	else
		add_sample(rows, context, unknowns, (enum phase)(block / SAMPLES), block % SAMPLES);
}

/* Three control points at each end hold the figure at rest, and a foot on the ground is flat. */
static int
list_controls(const struct leap *leap, enum phase phase, double share, int *unknowns)
{
	const int span = leap_span(share);
	const int used = share * LEAP_SPANS == span ? 3 : 4;
	int count = 0;

	for (int k = span; k < span + used; k++) {
		if ((phase == PHASE_PUSH && k < 3) || (phase == PHASE_LANDING && k >= LEAP_SPANS))
			continue;
		for (int i = phase == PHASE_FLIGHT ? 0 : 1; i < leap->linkage.count; i++)
			unknowns[count++] = leap_control(leap, phase, k, i);
	}
	return count;
}

static int
reads(const void *context, int block, int *unknowns)
{
	const struct leap *leap = context;
	const bool is_seam = block >= BLOCK_TAKE_OFF;
	const enum phase phase = (enum phase)(is_seam ? block - BLOCK_TAKE_OFF : block / SAMPLES);
	int count = list_controls(leap, phase, is_seam ? 1 : (double)(block % SAMPLES) / STEPS,
	                          unknowns);

	if (is_seam)
		count += list_controls(leap, phase + 1, 0, unknowns + count);
	for (enum leap_extra extra = is_seam || phase == PHASE_FLIGHT ? 0 : EXTRA_FLIGHT;
	     extra < EXTRA_COUNT; extra++)
		unknowns[count++] = leap_extra(leap, extra);
	return count;
}

bool
laws_solve(const struct leap *leap, double unknowns[LEAP_MOST_UNKNOWNS], struct error *err)
{
	static const struct {
		double flight, bend, stiffness;
	} guesses[] = {{1, 0.6, 3}, {1, -1.2, 6}, {1.3, 1.2, 15}};
	struct outcome outcome = {0};

	for (size_t i = 0; i < COUNT_OF(guesses) && !outcome.feasible; i++) {
		const struct problem problem = {
			.unknown_count = leap_extra(leap, EXTRA_COUNT),
			.block_count = BLOCK_COUNT,
			.context = leap,
			.stiffness = guesses[i].stiffness,
			.reads = reads,
			.evaluate = evaluate,
		};

		leap_guess(leap, guesses[i].flight * leap_usual_flight(leap), guesses[i].bend,
		           unknowns);
		if (!optimise(&problem, unknowns, &outcome, err))
			return false;
	}
	return outcome.feasible || error_set(err,
	                                     "no way was found to make it, as %s; try a shorter "
	                                     "jump, another duration or flight, or wider limits",
	                                     hindrances[outcome.label]);
}
