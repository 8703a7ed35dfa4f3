/*
 * A bone with several children takes the turn that fits them best. One child leaves it free to
 * twist, and then it twists only so that a knee or an elbow can be a hinge.
 */
#include "anim/aim.h"

#include "anim/biped.h"
#include "anim/symmetry.h"

enum { FITTING_ROUNDS = 4 };

/* Degrees from one pose to the next. A free twist is never so sure that it may jump. */
#define FASTEST_TWIST 15.0

/* The mean of a person's poses, each stood up and turned to the front. */
static void
rest_upright(struct aim *aim, const struct biped *biped, int top, struct vec3 up)
{
	const struct skeleton *skeleton = aim->skeleton;
	const struct limb *legs = biped->legs, *arms = biped->arms;

	for (int i = top + 1; i < (int)skeleton->bones.count; i++) {
		const struct bone *bone = &skeleton->bones.items[i];
		struct vec3 sum = {0};

		if (bone->top != top)
			continue;
		for (size_t j = 0; j < skeleton->pose_count; j++) {
			const struct affine *pose = skeleton_pose(skeleton, j);
			const struct vec3 spine =
				vec3_add(bones_apart(pose, legs[0].upper, arms[0].upper),
			                 bones_apart(pose, legs[1].upper, arms[1].upper));
			const struct quat body = biped_bearing(vec3_unit(spine, vec3_axis(1)),
			                                       limbs_apart(legs, pose));

			sum = vec3_add(sum, quat_rotate(quat_inverse(body),
			                                bones_apart(pose, bone->parent, i)));
		}
		aim->bones[i].rest = quat_rotate(biped_bearing(up, vec3_axis(0)),
		                                 vec3_scale(vec3_unit(sum, sum), bone->length));
	}
}

/* Swings all that is under one bone, so that another lies this way from it at rest. */
static void
lay_along(struct aim *aim, int from, int to, struct vec3 way)
{
	struct vec3 reach = {0};

	for (int i = to; i > from; i = aim->skeleton->bones.items[i].parent)
		reach = vec3_add(reach, aim->bones[i].rest);
	const struct quat swing = quat_between(reach, way);
	for (int i = from + 1; i < (int)aim->skeleton->bones.count; i++)
		if (skeleton_is_within(aim->skeleton, i, from))
			aim->bones[i].rest = quat_rotate(swing, aim->bones[i].rest);
}

static void
straighten(struct aim *aim, const struct limb *limb, struct vec3 way, struct vec3 bend)
{
	lay_along(aim, limb->upper, limb->middle, way);
	lay_along(aim, limb->middle, limb->end, way);
	aim->bones[limb->upper].end = limb->end;
	aim->bones[limb->upper].bend = bend;
}

static void
rest_in_a_t(struct aim *aim, const struct biped *biped, int top, struct vec3 up)
{
	const struct vec3 forward = vec3_cross(vec3_axis(0), up);

	rest_upright(aim, biped, top, up);
	for (int side = 0; side < 2; side++) {
		straighten(aim, &biped->legs[side], vec3_scale(up, -1), vec3_scale(forward, -1));
		straighten(aim, &biped->arms[side], vec3(side == 0 ? 1 : -1, 0, 0), forward);
	}
}

bool
aim_open(struct aim *aim, struct skeleton *skeleton, struct vec3 up, struct error *err)
{
	const struct bone *bones = skeleton->bones.items;
	const int count = (int)skeleton->bones.count;
	struct biped biped;

	*aim = (struct aim){skeleton, memory_new(skeleton->bones.count, sizeof *aim->bones, err)};
	if (!aim->bones)
		return false;
	for (int i = 0; i < count; i++) {
		aim->bones[i] = (struct aim_bone){.lead = NO_BONE, .end = NO_BONE};
		if (!bones[i].is_linked)
			continue;
		int *lead = &aim->bones[bones[i].parent].lead;
		aim->bones[i].rest = bones_apart(skeleton_pose(skeleton, 0), bones[i].parent, i);
		if (bones[i].length > (*lead == NO_BONE ? 0 : bones[*lead].length))
			*lead = i;
	}
	symmetry_find_sides(skeleton, up);
	for (int top = 0; top < count; top++)
		if (bones[top].top == top && bones[top].reach > 0 &&
		    biped_find(skeleton, top, up, &biped))
			rest_in_a_t(aim, &biped, top, up);
	return true;
}

bool
aim_covers(const struct aim *aim, int bone)
{
	return aim->skeleton->bones.items[bone].is_linked || aim->bones[bone].lead != NO_BONE;
}

static struct vec3
link_now(const struct aim *aim, int bone)
{
	return vec3_sub(aim->bones[bone].place,
	                aim->bones[aim->skeleton->bones.items[bone].parent].place);
}

/* The least change to a turn that points the bone at its lead. */
static struct quat
pointed(const struct aim *aim, const struct aim_bone *bone, struct quat turn)
{
	return quat_mul(quat_between(quat_rotate(turn, aim->bones[bone->lead].rest),
	                             link_now(aim, bone->lead)),
	                turn);
}

/* Twists a bone about an axis to fit its children best. False if they lie along that axis. */
static bool
fit_about(struct aim *aim, int index, struct vec3 axis)
{
	const struct bone *bones = aim->skeleton->bones.items;
	struct quat *turn = &aim->bones[index].turn;
	double along = 0, across = 0, most = 0;

	for (int i = bones[index].first_child; i != NO_BONE; i = bones[i].next_sibling) {
		if (!bones[i].is_linked)
			continue;
		const struct vec3 from = quat_rotate(*turn, aim->bones[i].rest),
				  to = link_now(aim, i);
		along += vec3_dot(vec3_reject(from, axis), to);
		across += vec3_dot(vec3_cross(from, to), axis);
		most += vec3_length(from) * vec3_length(to);
	}
	if (hypot(across, along) <= 1e-3 * most)
		return false;
	*turn = quat_mul(quat_about(axis, in_degrees(atan2(across, along))), *turn);
	return true;
}

/* The twist that a bent limb shows. Slight bends count for little, as they may go any way. */
static struct quat
hinged(const struct aim *aim, const struct aim_bone *bone, struct quat turn, struct vec3 axis)
{
	if (bone->end == NO_BONE)
		return turn;
	const struct vec3 from = quat_rotate(turn, bone->bend);
	const struct vec3 out = vec3_reject(vec3_unit(link_now(aim, bone->end), axis), axis);
	const struct vec3 to = vec3_step(vec3_scale(out, vec3_dot(out, out)), from, 0.02);
	const double angle = atan2(vec3_dot(vec3_cross(from, to), axis), vec3_dot(from, to));

	return quat_mul(quat_about(axis, in_degrees(angle)), turn);
}

static void
turn_bone(struct aim *aim, int index, struct quat above, bool is_first)
{
	struct aim_bone *bone = &aim->bones[index];
	const struct vec3 axis = vec3_unit(link_now(aim, bone->lead), vec3_axis(1));

	bone->turn = pointed(aim, bone, is_first ? above : quat_mul(above, bone->local));
	if (fit_about(aim, index, axis)) {
		for (int i = 0; i < 3 * FITTING_ROUNDS; i++)
			fit_about(aim, index, quat_rotate(bone->turn, vec3_axis(i % 3)));
		return;
	}
	const struct quat wish = hinged(aim, bone, pointed(aim, bone, above), axis);
	const double twist = quat_twist(quat_mul(wish, quat_inverse(bone->turn)), axis);
	const double most = is_first ? 180 : FASTEST_TWIST;

	bone->turn = quat_mul(quat_about(axis, clamp(twist, -most, most)), bone->turn);
}

void
aim_pose(struct aim *aim, bool is_first)
{
	for (int i = 0; i < (int)aim->skeleton->bones.count; i++) {
		const struct bone *own = &aim->skeleton->bones.items[i];
		const struct quat above =
			own->is_linked ? aim->bones[own->parent].turn : QUAT_IDENTITY;
		struct aim_bone *bone = &aim->bones[i];

		bone->turn = above;
		if (bone->lead != NO_BONE)
			turn_bone(aim, i, above, is_first);
		bone->turn = quat_unit(bone->turn);
		bone->local = quat_mul(quat_inverse(above), bone->turn);
	}
}

void
aim_free(struct aim *aim)
{
	free(aim->bones);
	*aim = (struct aim){0};
}
