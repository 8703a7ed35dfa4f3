/* The optimiser against closed forms, and leaps against finite differences of their poses. */
#include "support.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "spacetime/laws.h"
#include "spacetime/optimiser.h"

enum { POINTS = 61, LINKS = 4 };

#define TICK 1e-4
#define STRENGTH 0.8 /* of the second hinge */

/* Block i of a path has its i-th point and those beside it. */
static int
path_reads(const void *context, int block, int *unknowns)
{
	(void)context;
	for (int i = 0; i < 3; i++)
		unknowns[i] = block + i;
	return 3;
}

/* Bryson and Denham's problem: to turn a particle round in unit time, short of a wall. */
static void
path_rows(const void *context, int block, const double *unknowns, struct rows *rows)
{
	const double *x = unknowns + block, *wall = context, step = 1.0 / (POINTS - 3);
	const bool is_end = block == 0 || block == POINTS - 3;
	const double weight = sqrt(is_end ? step / 2 : step);

	rows->items[rows->count++] =
		(struct row){weight * (x[0] - 2 * x[1] + x[2]) / (step * step), ROW_COST, 0};
	rows->items[rows->count++] = (struct row){100 * (*wall - x[1]), ROW_POSITIVE, 1};
	if (is_end) {
		rows->items[rows->count++] = (struct row){100 * x[1], ROW_ZERO, 2};
		rows->items[rows->count++] = (struct row){
			(x[2] - x[0]) / (2 * step) - (block == 0 ? 1 : -1), ROW_ZERO, 3};
	}
}

static struct outcome
turn_short_of(double wall)
{
	const struct problem problem = {POINTS, POINTS - 2, &wall, 10, path_reads, path_rows};
	double path[POINTS] = {0};
	struct outcome outcome;
	struct error err = {0};

	assert_true(optimise(&problem, path, &outcome, &err));
	return outcome;
}

static void
the_optimiser_meets_closed_forms(void **state)
{
	(void)state;
	const struct outcome open = turn_short_of(1), walled = turn_short_of(1.0 / 9);

	assert_true(open.feasible && walled.feasible);
	assert_near(open.cost, 4, 1e-3);
	assert_near(walled.cost, 8, 0.03);
	assert_false(turn_short_of(-0.1).feasible);
}

/* A leg on a foot, with two arms at its top. Each link is a bar from its pivot to `end`. */
static const struct {
	int parent;
	struct vec2 end;
	double mass;
} bars[LINKS] = {
	{0, {0, 0.08}, 0.3},
	{0, {-0.2, 0.35}, 0.2},
	{1, {0.35, 0.3}, 0.4},
	{1, {-0.2, 0.1}, 0.1},
};

static struct leap leap = {.to = {0.6, 0.05}, .clear = 0.2, .duration = 5.5};
static double solution[LEAP_MOST_UNKNOWNS];

static int
solve(void **state)
{
	(void)state;
	struct error err = {0};

	leap.linkage = (struct linkage){.count = LINKS, .sole = 0.2, .friction = 0.7};
	for (int i = 0; i < LINKS; i++)
		leap.linkage.links[i] = (struct link){
			.parent = bars[i].parent,
			.pivot = i > 0 ? bars[bars[i].parent].end : vec2(0, 0),
			.centre = vec2_scale(bars[i].end, 0.5),
			.mass = bars[i].mass,
			.inertia = bars[i].mass * vec2_dot(bars[i].end, bars[i].end) / 12,
			.low = -0.9,
			.high = 1.1,
			.strength = i == 2 ? STRENGTH : INFINITY,
			.corner_count = 2,
			.corners = {i > 0 ? vec2(0, 0) : vec2(-0.2, 0),
		                    i > 0 ? bars[i].end : vec2(0.2, 0)},
		};
	if (!laws_solve(&leap, solution, &err))
		fail_msg("%s", err.message);
	return 0;
}

struct snapshot {
	struct vec2 pivots[LINKS], ends[LINKS], centres[LINKS];
	double bends[LINKS], angles[LINKS];
};

/* Takes only the angles and the foot's place from the plan. */
static struct snapshot
snapshot_at(const double *unknowns, double time)
{
	struct snapshot shot = {0};
	struct instant instant;

	leap_at(&leap, unknowns, time, &instant);
	for (int i = 0; i < LINKS; i++) {
		shot.bends[i] = instant.posture.angles[i];
		shot.angles[i] = shot.angles[bars[i].parent] + shot.bends[i];
		shot.pivots[i] = i > 0 ? shot.ends[bars[i].parent] : instant.foot.place;
		const struct vec2 bar =
			vec2_turn(bars[i].end, vec2(cos(shot.angles[i]), sin(shot.angles[i])));
		shot.ends[i] = vec2_add(shot.pivots[i], bar);
		shot.centres[i] = vec2_step(shot.pivots[i], bar, 0.5);
	}
	return shot;
}

/* What must act at a link's pivot on it and all that hangs from it. */
struct wrench {
	struct vec2 force;
	double torque;
};

static struct wrench
wrench_on(const double *unknowns, int link, double time, double tick)
{
	const struct snapshot a = snapshot_at(unknowns, time - tick),
			      b = snapshot_at(unknowns, time),
			      c = snapshot_at(unknowns, time + tick);
	struct wrench sum = {0};

	for (int i = link; i < (link < 2 ? LINKS : link + 1); i++) {
		const struct vec2 bend =
			vec2_step(vec2_add(a.centres[i], c.centres[i]), b.centres[i], -2);
		const struct vec2 force =
			vec2_scale(vec2_step(vec2(0, 1), bend, 1 / (tick * tick)), bars[i].mass);

		sum.force = vec2_add(sum.force, force);
		sum.torque += vec2_cross(vec2_sub(b.centres[i], b.pivots[link]), force) +
		              leap.linkage.links[i].inertia *
		                      (a.angles[i] - 2 * b.angles[i] + c.angles[i]) / (tick * tick);
	}
	return sum;
}

/* The time at a share of a phase. */
static double
time_of(enum phase phase, double share)
{
	double time = share * leap_length(&leap, solution, phase);

	for (enum phase earlier = PHASE_PUSH; earlier < phase; earlier++)
		time += leap_length(&leap, solution, earlier);
	return time;
}

static bool
is_supported(struct wrench ground)
{
	return fabs(ground.force.x) <= leap.linkage.friction * ground.force.y + 0.01 &&
	       fabs(ground.torque) <= leap.linkage.sole * ground.force.y + 0.005;
}

static void
nothing_but_gravity_acts_in_flight(void **state)
{
	(void)state;
	double momentum = 0;

	for (int i = 0; i < 400; i++) {
		const struct wrench outside =
			wrench_on(solution, 0, time_of(PHASE_FLIGHT, (i + 0.5) / 400), TICK);

		assert_near(hypot(outside.force.x, outside.force.y), 0, 1e-5);
		momentum += outside.torque * leap_length(&leap, solution, PHASE_FLIGHT) / 400;
		assert_near(momentum, 0, 1e-3);
	}
}

static void
the_ground_only_pushes_and_limits_hold(void **state)
{
	(void)state;
	for (enum phase phase = PHASE_PUSH; phase < PHASE_COUNT; phase++)
		for (int i = 0; i < 300; i++) {
			const double time = time_of(phase, (i + 0.5) / 300);
			const struct snapshot shot = snapshot_at(solution, time);

			assert_true(phase == PHASE_FLIGHT ||
			            is_supported(wrench_on(solution, 0, time, TICK)));
			assert_near(wrench_on(solution, 2, time, TICK).torque, 0, 1.01 * STRENGTH);
			assert_true(shot.pivots[0].y - 0.2 * fabs(sin(shot.angles[0])) > -1e-5);
			for (int k = 1; k < LINKS; k++) {
				assert_near(shot.bends[k], 0.1, 1 + 1e-5);
				assert_true(shot.ends[k].y >
				            (phase == PHASE_LANDING ? leap.to.y : 0));
			}
		}
}

/* Across a sudden change of speed, a load times the tick is the impulse. */
static void
only_the_ground_gives_a_blow(void **state)
{
	(void)state;
	const double tick = 2e-3, take_off = time_of(PHASE_FLIGHT, 0),
		     touchdown = time_of(PHASE_LANDING, 0);
	const struct wrench blow = wrench_on(solution, 0, touchdown, tick);

	assert_true(is_supported(blow) && blow.force.y * tick > 0.05);
	assert_near(wrench_on(solution, 0, take_off, tick).force.y * tick, 0, 0.01);
	for (int i = 1; i < LINKS; i++) {
		assert_near(wrench_on(solution, i, take_off, tick).torque * tick, 0, 0.002);
		assert_near(wrench_on(solution, i, touchdown, tick).torque * tick, 0, 0.002);
	}
}

/* Of one stance, or infinite if the ground or the hinges could not bear it. */
static double
effort_of(const double *unknowns, enum phase phase)
{
	const double limbs = 1 - bars[0].mass;
	double sum = 0;

	for (int i = 0; i < 140; i++) {
		const double time = time_of(phase, (i + 0.5) / 140);
		const struct snapshot a = snapshot_at(unknowns, time - TICK),
				      b = snapshot_at(unknowns, time),
				      c = snapshot_at(unknowns, time + TICK);

		for (int k = 1; k < LINKS; k++)
			sum += pow(wrench_on(unknowns, k, time, TICK).torque, 2) +
			       pow(limbs * EFFORT_STRAIN * b.bends[k], 2) +
			       pow(limbs * EFFORT_HASTE * (c.bends[k] - a.bends[k]) / (2 * TICK),
			           2) +
			       pow(limbs * EFFORT_JOLT *
			                   (a.bends[k] - 2 * b.bends[k] + c.bends[k]) /
			                   (TICK * TICK),
			           2);
	}
	return sum;
}

/* Whether a stance keeps the margins of the plan itself, where the plan is held to them. */
static bool
is_feasible(const double *unknowns, enum phase phase)
{
	for (int i = 1; i < 2 * LEAP_SPANS; i++) {
		const double time = time_of(phase, i / (2.0 * LEAP_SPANS));
		const struct wrench ground = wrench_on(unknowns, 0, time, TICK);
		const struct snapshot shot = snapshot_at(unknowns, time);
		const double push = SOLE_MARGIN * ground.force.y + 1e-3;

		if (fabs(ground.force.x) > leap.linkage.friction * push ||
		    fabs(ground.torque) > leap.linkage.sole * push ||
		    fabs(wrench_on(unknowns, 2, time, TICK).torque) > STRENGTH + 1e-4)
			return false;
		for (int k = 1; k < LINKS; k++)
			if (fabs(shot.bends[k] - 0.1) > 1)
				return false;
	}
	return true;
}

static void
every_feasible_change_takes_more_effort(void **state)
{
	(void)state;
	uint64_t random = 1;
	int tried = 0;

	for (int i = 0; i < 120; i++) {
		const enum phase phase = i % 2 ? PHASE_PUSH : PHASE_LANDING;
		const int control = (int)random_between(&random, 3, LEAP_SPANS);
		double changed[LEAP_MOST_UNKNOWNS];

		memcpy(changed, solution, sizeof changed);
		for (int k = 1; k < LINKS; k++)
			changed[leap_control(&leap, phase, control, k)] +=
				random_between(&random, -0.01, 0.01);
		if (is_feasible(changed, phase)) {
			assert_true(effort_of(changed, phase) > effort_of(solution, phase));
			tried++;
		}
	}
	assert_true(tried > 15);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_optimiser_meets_closed_forms),
		cmocka_unit_test(nothing_but_gravity_acts_in_flight),
		cmocka_unit_test(the_ground_only_pushes_and_limits_hold),
		cmocka_unit_test(only_the_ground_gives_a_blow),
		cmocka_unit_test(every_feasible_change_takes_more_effort),
	};

	return cmocka_run_group_tests(tests, solve, NULL);
}
