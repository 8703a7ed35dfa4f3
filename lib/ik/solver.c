#include "ik/solver.h"

#include <limits.h>

#include "ik/descent.h"
#include "ik/relax.h"
#include "ik/two_link.h"
#include "math/dense.h"
#include "math/least.h"
#include "math/noise.h"

const char *const method_names[] = {"damped", "two-link", "jacobian", "gradient", NULL};
const char *const elbow_names[] = {"nearest", "positive", "negative", NULL};

enum {
	WIDENING_RESTARTS = 20, /* after which they reach anywhere */
	FEW_RESTARTS = 6,       /* for goals that are plainly too far */
	NUDGES = 3,             /* which only get a straight limb to bend */
};

/* In radians a second: how fast joints may move for the sake of a preferred pose alone. */
#define RELAXING_RATE (2 * M_PI)

/* In radians: more than following a slight move should take. */
#define LEAP 0.5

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

/* A ball can swivel a limb to its pole by degrees, so there is no cause to leap. */
static bool
can_swivel(const struct rig *rig)
{
	for (const struct goal *goal = rig->goals.items;
	     goal < rig->goals.items + rig->active_count; goal++)
		if (goal->elbow != NO_LINK && rig->links.items[goal->shoulder].own_freedoms == 1)
			return false;
	return true;
}

static int
count_restarts(const struct solver *solver, const struct rig *rig)
{
	int most = INT_MAX;

	if (rig->uses_poles)
		most = rig->moved_slightly && can_swivel(rig) ? NUDGES : WIDENING_RESTARTS;
	else if (is_too_far(rig, rig->goals.items))
		most = FEW_RESTARTS;
	else if (solver->lead == LEAD_MISSED)
		most = WIDENING_RESTARTS;
	return lesser_int(most, solver->params.restarts);
}

static descent *
descent_of(enum method method, bool is_bold)
{
	if (method == METHOD_DAMPED)
		return is_bold ? descend_boldly : descend_warily;
	return method == METHOD_JACOBIAN ? descend_by_tracking : descend_by_gradient;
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

/* True if one did better. A pose that misses too must be clearly better, and is worth no leap in
 * mid-move. */
static bool
restart(struct solver *solver)
{
	struct stepper *stepper = &solver->stepper;
	const struct solver_params *params = &solver->params;
	const uint64_t seed =
		noise_seed(params->seed, solver->lead == LEAD_NONE ? 0 : (uint64_t)solver->frame);
	double best = stepper->error * (params->roams ? 1 : 0.8);
	const bool keeps_near = stepper->rig->moved_slightly && !stepper->rig->uses_poles;
	bool has_gained = false;

	stepper_save(stepper, SLOT_BEST);
	for (int i = 0, count = count_restarts(solver, stepper->rig); i < count; i++) {
		stepper_restore(stepper, SLOT_START);
		scatter(stepper, noise_seed(seed, (uint64_t)i),
		        params->roams ? 1 : fmin((i + 1.0) / WIDENING_RESTARTS, 1));
		descent_of(params->method, true)(stepper);
		if (stepper_is_met(stepper))
			return true;
		if (stepper->error < best && (!keeps_near || distance_from_start(stepper) < LEAP)) {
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

static bool
search(struct solver *solver, struct rig *rig, struct error *err)
{
	struct stepper *stepper = &solver->stepper;

	if (!stepper_take(stepper, rig, err))
		return false;
	stepper_save(stepper, SLOT_START);
	descent_of(solver->params.method, solver->params.roams)(stepper);
	const bool has_restarted = !stepper_is_met(stepper) && restart(solver);

	/* Takes back whatever a restart moved for nothing. */
	if (has_restarted && !solver->params.roams) {
		unwind(stepper);
		relax(stepper, stepper_saved(stepper, SLOT_START), INFINITY);
	}
	solver->has_flipped |= rig->moved_slightly &&
	                       distance_from_start(stepper) > (has_restarted ? LEAP : 4 * LEAP);
	return true;
}

/* A pole that has got to the far side of a limb is followed round by degrees. */
static void
rein_in_pole(const struct solver *solver, const struct rig *rig, struct goal *goal)
{
	const struct vec3 shoulder = rig->links.items[goal->shoulder].world.origin;
	const struct vec3 along = vec3_unit(
		vec3_sub(rig->links.items[goal->end].world.origin, shoulder), vec3_axis(0));
	const struct vec3 upper = vec3_sub(rig->links.items[goal->elbow].world.origin, shoulder);
	const double swivel = goal_swivel(rig, goal), most = 2 * RELAXING_RATE * solver->seconds;

	if (fabs(swivel) > most &&
	    vec3_length(vec3_reject(upper, along)) > 0.1 * vec3_length(upper))
		goal->pole = vec3_add(shoulder,
		                      quat_rotate(quat_from_spin(vec3_scale(
							  along, copysign(most, swivel) - swivel)),
		                                  vec3_sub(goal->pole, shoulder)));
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
	if (rig->uses_poles && rig->moved_slightly && can_swivel(rig)) {
		rig_pose(rig);
		for (size_t i = 0; i < rig->active_count; i++)
			if (rig->goals.items[i].elbow != NO_LINK)
				rein_in_pole(solver, rig, &rig->goals.items[i]);
	}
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
