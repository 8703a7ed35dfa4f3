#include "ik/two_link.h"

#include "math/elbow.h"

struct arm {
	struct rig *rig;
	const struct goal *goal;
	struct link *shoulder, *elbow, *end;
};

static double
angle_about(struct vec3 axis, struct vec3 from, struct vec3 to)
{
	return atan2(vec3_dot(axis, vec3_cross(from, to)), vec3_dot(vec3_reject(from, axis), to));
}

/* The equal of an angle, in degrees, that is within a hinge's limits or nearest to them. */
static double
legal_angle(const struct link *link, double angle)
{
	const double legal = clamp(angle, link->min, link->max),
		     other = angle + copysign(360, legal - angle);

	return fabs(clamp(other, link->min, link->max) - other) < fabs(legal - angle) ? other
	                                                                              : angle;
}

/* By a rotation in its own space, of which a hinge takes the twist. */
static void
turn_link(struct rig *rig, struct link *link, struct quat turn)
{
	struct setting setting = link->setting;

	if (link->type == JOINT_HINGE)
		setting.value = legal_angle(link, setting.value + quat_twist(turn, link->axis));
	else
		setting.turn = quat_unit(quat_mul(setting.turn, turn));
	link_set(link, &setting);
	rig_pose(rig);
}

static void
turn_about(struct rig *rig, struct link *link, struct vec3 axis, double angle)
{
	turn_link(rig, link, quat_from_spin(vec3_scale(axis, angle)));
}

/*
 * Gives the limb the goal's distance; whatever lies along the elbow's axis takes no part. Returns
 * the bend that it had.
 */
static double
bend_elbow(const struct arm *arm, double side)
{
	const struct vec3 shoulder = arm->shoulder->world.origin;
	const struct vec3 upper = vec3_scale(link_inward(arm->elbow, shoulder), -1);
	const struct vec3 lower = link_inward(arm->elbow, arm->end->world.origin);
	const struct vec3 axis =
		arm->elbow->type == JOINT_HINGE
			? arm->elbow->axis
			: vec3_across(vec3_unit(upper, vec3_axis(0)), vec3_cross(upper, lower));
	const struct vec3 way = vec3_sub(link_inward(arm->elbow, arm->goal->position),
	                                 link_inward(arm->elbow, shoulder));
	const double aside =
		vec3_dot(arm->shoulder->type == JOINT_HINGE ? way : vec3_add(upper, lower), axis);
	const double first = vec3_length(vec3_reject(upper, axis)),
		     second = vec3_length(vec3_reject(lower, axis));

	const double bend = angle_about(axis, upper, lower);

	if (first * second > 0)
		turn_about(arm->rig, arm->elbow, axis,
		           side * elbow_bend(first, second,
		                             sqrt(fmax(vec3_dot(way, way) - aside * aside, 0))) -
		                   bend);
	return bend;
}

static void
point_limb(const struct arm *arm)
{
	struct link *shoulder = arm->shoulder;
	const struct vec3 end = link_inward(shoulder, arm->end->world.origin),
			  goal = link_inward(shoulder, arm->goal->position);

	if (shoulder->type == JOINT_HINGE) {
		turn_about(arm->rig, shoulder, shoulder->axis,
		           angle_about(shoulder->axis, end, goal));
		return;
	}
	turn_link(arm->rig, shoulder, quat_between(end, goal));
	const struct vec3 along = vec3_unit(end, vec3_axis(0)),
			  elbow = link_inward(shoulder, arm->elbow->world.origin);

	if (arm->goal->elbow != NO_LINK &&
	    vec3_length(vec3_reject(elbow, along)) > 1e-6 * vec3_length(elbow))
		turn_about(arm->rig, shoulder, along,
		           angle_about(along, elbow, link_inward(shoulder, arm->goal->pole)));
}

/* What a solution costs: its error above all, then facing away from the pole, a flip, and moving.
 */
static double
solve_side(struct stepper *stepper, const struct arm *arm, double side)
{
	double steps[2 * LINK_MOST_FREEDOMS] = {0}, cost = 0;
	const struct setting *start = stepper_saved(stepper, SLOT_START);

	stepper_restore(stepper, SLOT_START);
	rig_pose(arm->rig);
	if (side * bend_elbow(arm, side) < -1e-6)
		cost += 100;
	point_limb(arm);
	if (arm->goal->type == GOAL_POSE && arm->end->own_freedoms > 0 &&
	    arm->end->type != JOINT_SLIDER)
		turn_link(arm->rig, arm->end,
		          quat_mul(quat_inverse(arm->end->turn), arm->goal->turn));
	stepper_measure(stepper);
	link_steps(arm->shoulder, &start[arm->shoulder - arm->rig->links.items], steps);
	link_steps(arm->elbow, &start[arm->elbow - arm->rig->links.items],
	           steps + LINK_MOST_FREEDOMS);
	for (size_t i = 0; i < COUNT_OF(steps); i++)
		cost += steps[i] * steps[i];
	if (arm->goal->elbow != NO_LINK)
		cost += 1e3 * fabs(goal_swivel(arm->rig, arm->goal));
	return cost + 1e9 * sqrt(stepper->error);
}

static bool
is_plain_joint(const struct link *link)
{
	return link && link->leader == NO_LINK &&
	       (link->type == JOINT_HINGE || link->type == JOINT_BALL);
}

static bool
find_arm(struct arm *arm)
{
	struct link *links = arm->rig->links.items;
	int count = 0;

	arm->end = &links[arm->goal->end];
	for (int i = arm->end->parent; i != NO_LINK; i = links[i].parent)
		if (links[i].own_freedoms > 0)
			*(count++ == 0 ? &arm->elbow : &arm->shoulder) = &links[i];
	if (count != 2 || arm->rig->goals.count > 1 || !arm->goal->is_bounded ||
	    arm->goal->type == GOAL_AIM || !is_plain_joint(arm->shoulder) ||
	    !is_plain_joint(arm->elbow))
		return false;
	return arm->shoulder->type == JOINT_BALL ||
	       (arm->elbow->type == JOINT_HINGE &&
	        vec3_length(vec3_cross(quat_rotate(arm->shoulder->turn, arm->shoulder->axis),
	                               quat_rotate(arm->elbow->turn, arm->elbow->axis))) < 1e-6);
}

bool
two_link_solve(struct stepper *stepper, enum elbow elbow, struct error *err)
{
	struct arm arm = {.rig = stepper->rig, .goal = stepper->rig->goals.items};

	rig_pose(arm.rig);
	if (!find_arm(&arm))
		return error_at(
			err, arm.goal->node->where,
			"goal \"%.60s\": the two-link method needs a limb of its own, with just "
			"two joints above its end: a ball and then a ball or a hinge, or two "
			"hinges with parallel axes",
			arm.goal->node->name);
	stepper_save(stepper, SLOT_START);
	stepper->step_count++;
	if (elbow == ELBOW_NEAREST) {
		const double positive = solve_side(stepper, &arm, 1);

		elbow = solve_side(stepper, &arm, -1) < positive - 1e-4 ? ELBOW_NEGATIVE
		                                                        : ELBOW_POSITIVE;
	}
	solve_side(stepper, &arm, elbow == ELBOW_POSITIVE ? 1 : -1);
	return true;
}
