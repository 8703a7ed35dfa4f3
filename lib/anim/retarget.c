/* Posing the target. Matching, which is done once beforehand, is in retarget_match.c. */
#include "anim/retarget.h"

#include "anim/leg.h"
#include "anim/posing.h"
#include "math/ease.h"
#include "scene/pose.h"

bool
retarget_turn(const struct retarget *retarget, const struct match *match,
              const struct scene *source, struct scene *target, struct error *err)
{
	const struct person *person = &retarget->source;
	const struct quat turn = match->bone == NO_BONE
	                                 ? source->things.items[match->from]->pose.turn
	                                 : person_turn(person, person->pose, match->bone);

	return posing_turn(target, target->things.items[match->to],
	                   quat_mul(retarget->tilt, quat_mul(turn, match->offset)), err);
}

static struct vec3
place_of(const struct scene *scene, size_t index)
{
	return scene->things.items[index]->pose.world.origin;
}

static struct quat
turn_of(const struct scene *scene, size_t index)
{
	return scene->things.items[index]->pose.turn;
}

static struct vec3
carried_over(const struct retarget *retarget, struct vec3 place)
{
	return vec3_step(retarget->lift, quat_rotate(retarget->tilt, place), retarget->scale);
}

static bool
shift_body(const struct retarget *retarget, struct scene *target, struct vec3 shift,
           struct error *err)
{
	return posing_shift(target, target->things.items[retarget->root.to], shift, err);
}

/*
 * A flat foot has its ankle where the source has. As the heel rises, the toe is what must stay, and
 * a foot of another length then needs its ankle elsewhere.
 */
static struct vec3
ankle_goal(const struct retarget *retarget, const struct footing *foot, const struct scene *target)
{
	const struct affine *pose = retarget->source.pose;
	const struct vec3 ankle = carried_over(retarget, pose[foot->from_ankle].origin);
	const struct vec3 toe = carried_over(retarget, pose[foot->from_toe].origin);
	const struct vec3 excess =
		vec3_sub(vec3_sub(toe, ankle),
	                 vec3_sub(place_of(target, foot->toe), place_of(target, foot->ankle)));

	const struct quat bearing = quat_mul(turn_of(target, foot->ankle), foot->foot_trim);
	const struct quat flat = biped_bearing(retarget->up, quat_rotate(bearing, vec3_axis(0)));
	const struct vec3 if_flat = quat_rotate(quat_mul(flat, quat_inverse(bearing)), excess);
	const double dip = -vec3_dot(quat_rotate(bearing, vec3_axis(2)), retarget->up);

	return vec3_step(ankle, vec3_sub(excess, if_flat), ease(dip / 0.15));
}

/* How far the hips must come down for a leg to reach its goal. A leg held out asks for little. */
static double
shortfall(const struct retarget *retarget, const struct footing *foot, const struct scene *target,
          struct vec3 goal)
{
	const struct vec3 hip = place_of(target, foot->hip), knee = place_of(target, foot->knee);
	const double length =
		vec3_distance(hip, knee) + vec3_distance(knee, place_of(target, foot->ankle));
	const double steepness =
		vec3_dot(vec3_unit(vec3_sub(hip, goal), vec3(0, 0, 0)), retarget->up);

	return fmax(vec3_distance(hip, goal) - length, 0) * fmax(steepness, 0);
}

static bool
plant(const struct footing *foot, struct scene *target, struct vec3 goal, struct error *err)
{
	struct thing *const *things = target->things.items;
	const struct leg leg = {things[foot->hip], things[foot->knee], things[foot->ankle],
	                        quat_rotate(foot->thigh_trim, vec3_axis(0))};
	const struct quat kept = leg.ankle->pose.turn;

	return leg_reach(target, &leg, goal, err) && posing_turn(target, leg.ankle, kept, err);
}

/* Angles alone would let the feet of other legs slide and sink (Gleicher 1998). */
static bool
place_person(const struct retarget *retarget, struct scene *target, struct error *err)
{
	const struct footing *feet = retarget->feet;
	const struct vec3 centre =
		vec3_mix(place_of(target, feet[0].hip), place_of(target, feet[1].hip), 0.5);
	const struct vec3 wanted =
		carried_over(retarget, person_centre(&retarget->source, retarget->source.pose));
	const struct vec3 goals[] = {ankle_goal(retarget, &feet[0], target),
	                             ankle_goal(retarget, &feet[1], target)};

	if (!shift_body(retarget, target, vec3_sub(wanted, centre), err))
		return false;
	const double drop = fmax(shortfall(retarget, &feet[0], target, goals[0]),
	                         shortfall(retarget, &feet[1], target, goals[1]));
	return shift_body(retarget, target, vec3_scale(retarget->up, -drop), err) &&
	       plant(&feet[0], target, goals[0], err) && plant(&feet[1], target, goals[1], err);
}

bool
retarget_pose(struct retarget *retarget, struct scene *source, struct scene *target,
              struct error *err)
{
	const struct match *root = &retarget->root;

	skeleton_read_pose(&retarget->source.skeleton, source, retarget->source.pose);
	scene_pose(target);
	for (size_t i = 0; i < retarget->matches.count; i++)
		if (!retarget_turn(retarget, &retarget->matches.items[i], source, target, err))
			return false;
	if (retarget->has_legs)
		return place_person(retarget, target, err);
	const struct vec3 wanted = carried_over(retarget, place_of(source, root->from));
	return !retarget->travels ||
	       shift_body(retarget, target, vec3_sub(wanted, place_of(target, root->to)), err);
}

void
retarget_free(struct retarget *retarget)
{
	list_free(&retarget->matches);
	person_free(&retarget->source);
}
