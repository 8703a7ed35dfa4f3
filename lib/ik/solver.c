#include "ik/solver.h"

#include "ik/descent.h"
#include "ik/relax.h"
#include "ik/two_link.h"
#include "math/dense.h"
#include "math/noise.h"

const char *const method_names[] = {"damped", "two-link", "jacobian", "gradient", NULL};
const char *const elbow_names[] = {"nearest", "positive", "negative", NULL};

/* Restarts reach anywhere after the first number. The second is for goals that are plainly too far.
 */
enum { WIDENING_RESTARTS = 20, FEW_RESTARTS = 6 };

/* In radians a second: how fast joints may move for the sake of a preferred pose alone. */
#define RELAXING_RATE (2 * M_PI)

/* A flip is a move of more than so many radians, for a squared error of less than the second. */
#define LEAP 1.0
#define SLIGHT 0.25

/* The steps from a freedom's present setting to each end of its range. */
static void
find_range(const struct link *link, int freedom, double *low, double *high)
{
	*low = -2;
	*high = 2;
	if (link->own_freedoms != 1 || freedom > 0 || link->ease == 0)
		return;
	const double unit = link->type == JOINT_SLIDER ? 1 / link->stride : radians(1);

	*low = fmax((link->min - link->setting.value) * unit,
	            isfinite(link->min) ? -2 * M_PI : -M_PI) /
	       link->ease;
	*high = fmin((link->max - link->setting.value) * unit,
	             isfinite(link->max) ? 2 * M_PI : M_PI) /
	        link->ease;
}

/* Moves each joint from where it is toward a random setting, by this share of the way. */
static void
scatter(struct stepper *stepper, uint64_t seed, double share)
{
	struct rig *rig = stepper->rig;

	for (const struct link *link = rig->links.items; link < rig->links.items + rig->links.count;
	     link++)
		for (int i = 0; i < link_freedoms(link); i++) {
			double low, high;

			find_range(link, i, &low, &high);
			stepper->steps[link->freedom + i] =
				share *
				(low + (high - low) * noise_random(seed, link->freedom + i));
		}
	rig_move(rig, stepper->steps);
}

static bool
is_too_far(const struct rig *rig, const struct goal *goal)
{
	return goal->is_bounded && goal->type != GOAL_AIM && rig->goals.count == 1 &&
	       vec3_distance(rig->links.items[goal->base].world.origin, goal->position) >
	               goal->reach;
}

static int
count_restarts(const struct solver *solver, const struct rig *rig)
{
	const int most = is_too_far(rig, rig->goals.items)                ? FEW_RESTARTS
	                 : solver->lead == LEAD_MISSED || rig->uses_poles ? WIDENING_RESTARTS
	                                                                  : solver->params.restarts;

	return most < solver->params.restarts ? most : solver->params.restarts;
}

static descent *
descent_of(enum method method, bool is_bold)
{
	if (method == METHOD_DAMPED)
		return is_bold ? descend_boldly : descend_warily;
	return method == METHOD_JACOBIAN ? descend_by_tracking : descend_by_gradient;
}

/* True if one did better. A pose that misses too must be clearly better to be worth a leap. */
static bool
restart(struct solver *solver)
{
	struct stepper *stepper = &solver->stepper;
	const struct solver_params *params = &solver->params;
	const uint64_t seed =
		noise_seed(params->seed, solver->lead == LEAD_NONE ? 0 : (uint64_t)solver->frame);
	double best = stepper->error * (params->roams ? 1 : solver->lead == LEAD_NONE ? 0.8 : 0.25);
	bool has_gained = false;

	stepper_save(stepper, SLOT_BEST);
	for (int i = 0, count = count_restarts(solver, stepper->rig); i < count; i++) {
		stepper_restore(stepper, SLOT_START);
		scatter(stepper, noise_seed(seed, (uint64_t)i),
		        params->roams ? 1 : fmin((i + 1.0) / WIDENING_RESTARTS, 1));
		descent_of(params->method, true)(stepper);
		if (stepper_is_met(stepper))
			return true;
		if (stepper->error < best) {
			best = stepper->error;
			has_gained = true;
			stepper_save(stepper, SLOT_BEST);
		}
	}
	stepper_restore(stepper, SLOT_BEST);
	descend_warily(stepper);
	return has_gained;
}

/* Takes whole turns off the hinges, to leave them near to where they started. */
static void
unwind(struct stepper *stepper)
{
	const struct rig *rig = stepper->rig;

	for (size_t i = 0; i < rig->links.count; i++)
		if (rig->links.items[i].leader != NO_LINK)
			return;
	for (size_t i = 0; i < rig->links.count; i++) {
		struct link *link = &rig->links.items[i];
		const double turns = round(
			(link->setting.value - stepper_saved(stepper, SLOT_START)[i].value) / 360);
		const double value = link->setting.value - 360 * turns;

		if (link->type == JOINT_HINGE && value >= link->min && value <= link->max)
			link->setting.value = value;
	}
}

/* In radians, over all joints. */
static double
distance_from_start(struct stepper *stepper)
{
	const struct rig *rig = stepper->rig;

	for (size_t i = 0; i < rig->links.count; i++)
		link_steps(&rig->links.items[i], &stepper_saved(stepper, SLOT_START)[i],
		           stepper->steps + rig->links.items[i].freedom);
	return sqrt(dense_dot(stepper->steps, stepper->steps, stepper->freedoms));
}

static bool
search(struct solver *solver, struct rig *rig, struct error *err)
{
	struct stepper *stepper = &solver->stepper;

	if (!stepper_take(stepper, rig, err))
		return false;
	stepper_save(stepper, SLOT_START);
	descent_of(solver->params.method, solver->params.roams)(stepper);
	const double stalled = stepper->error;

	if (stepper_is_met(stepper) || !restart(solver) || solver->params.roams)
		return true;

	/* Takes back whatever the restart moved for nothing. */
	unwind(stepper);
	relax(stepper, stepper_saved(stepper, SLOT_START), INFINITY);
	solver->has_flipped |= solver->lead != LEAD_NONE && stalled < SLIGHT &&
	                       distance_from_start(stepper) > LEAP;
	return true;
}

bool
solver_run(struct solver *solver, struct rig *rig, struct error *err)
{
	struct stepper *stepper = &solver->stepper;

	rig->uses_poles = false;
	if (solver->params.method == METHOD_TWO_LINK)
		return stepper_take(stepper, rig, err) &&
		       two_link_solve(stepper, solver->params.elbow, err);
	for (size_t i = 0; i < rig->active_count; i++)
		rig->uses_poles |= rig->goals.items[i].elbow != NO_LINK;
	if (!search(solver, rig, err))
		return false;

	/* A pole gives way to the ends. */
	if (rig->uses_poles && !stepper_is_met(stepper)) {
		rig->uses_poles = false;
		return search(solver, rig, err);
	}
	relax(stepper, NULL,
	      solver->lead == LEAD_NONE ? INFINITY : RELAXING_RATE * solver->seconds);
	return true;
}
