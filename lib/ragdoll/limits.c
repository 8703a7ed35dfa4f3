/*
 * How far a doll's balls may turn. A bearing is as in anim/person.h: for a person who stands it has
 * x to the left, y up and z forward, but an arm's is turned about, so that an elbow bends about its
 * x as a knee does. Angles are in degrees.
 */
#include "anim/person.h"
#include "math/socket.h"
#include "ragdoll/doll.h"

/* In the bone's own space. */
struct range {
	struct quat neutral; /* as a turn from the present pose */
	struct vec3 axis, broad;
	double cone[2]; /* about `broad`, and about the axis square to both */
	double least, most;
};

/* The middle of each range, as a swing of the left side about x and z, and how far it goes. */
static const struct {
	double middle[2], cone[2], twist;
} anatomy[] = {
	[ROLE_CHEST] = {{14, 0}, {32, 22}, 28},   [ROLE_HEAD] = {{5, 0}, {42, 32}, 55},
	[ROLE_ARM] = {{28, -52}, {95, 95}, 65},   [ROLE_HAND] = {{0, 0}, {40, 40}, 35},
	[ROLE_THIGH] = {{-35, 10}, {56, 36}, 35}, [ROLE_FOOT] = {{12, 0}, {34, 18}, 18},
};

static const double fullest_bend = 140; /* of a knee or an elbow */
static const double play = 3;           /* of such a hinge, to either side */
static const double margin = 0.5;       /* between a limit and the pose that it takes in */

/* Unlike bones_direction it is never zero, since it becomes a joint's axis. */
static struct vec3
axis_along(const struct affine *pose, int from, int to)
{
	return vec3_unit(bones_apart(pose, from, to), vec3_axis(1));
}

/* The present bearing of a bone of the trunk, or of the upper bone of a limb. */
static struct quat
learnt_bearing(const struct doll *doll, const struct human *human, int bone)
{
	const struct person person = {
		.skeleton = doll->skeleton, .biped = human->form, .rest = doll->pose};

	return quat_mul(affine_rotation(&doll->pose[bone]), person_trim(&person, bone));
}

/* A shin or a forearm shares the hinge of the bone above. */
static struct quat
lower_bearing(const struct doll *doll, const struct human *human, const struct limb *limb)
{
	return biped_bearing(axis_along(doll->pose, limb->end, limb->middle),
	                     quat_rotate(learnt_bearing(doll, human, limb->upper), vec3_axis(0)));
}

/* The bearing that a bone has, and the one that it would have if the person stood at ease. */
struct posture {
	struct quat now, at_ease;
};

static struct posture
posture_of_end(const struct doll *doll, const struct human *human, int bone, int side)
{
	const bool is_hand = doll->members[bone].role == ROLE_HAND;
	const struct quat turn = affine_rotation(&doll->pose[bone]);
	const struct quat above = lower_bearing(
		doll, human, is_hand ? &human->form.arms[side] : &human->form.legs[side]);
	const struct bearing *sole = &human->feet[side].sole;

	if (is_hand)
		return (struct posture){
			biped_bearing(quat_rotate(turn, vec3_scale(human->hands[side].along, -1)),
		                      quat_rotate(above, vec3_axis(0))),
			above};
	return (struct posture){
		quat_mul(turn, biped_bearing(sole->across, vec3_cross(sole->across, sole->along))),
		above};
}

static struct posture
posture_of(const struct doll *doll, int bone, int side)
{
	const struct human *human = doll->members[bone].human;
	const struct biped *form = &human->form;
	const enum role role = doll->members[bone].role;
	const struct limb *limb = role == ROLE_FOREARM ? &form->arms[side] : &form->legs[side];

	if (role == ROLE_HAND || role == ROLE_FOOT)
		return posture_of_end(doll, human, bone, side);
	if (role == ROLE_FOREARM || role == ROLE_SHIN)
		return (struct posture){lower_bearing(doll, human, limb),
		                        learnt_bearing(doll, human, limb->upper)};
	const bool is_high = role == ROLE_ARM || role == ROLE_HEAD;
	const struct quat trunk = learnt_bearing(doll, human, is_high ? form->chest : form->pelvis);

	return (struct posture){
		learnt_bearing(doll, human, bone),
		quat_mul(trunk, quat_about(vec3_axis(1), role == ROLE_ARM ? 180 : 0))};
}

static struct range
range_of_person(const struct doll *doll, int bone)
{
	const enum role role = doll->members[bone].role;
	const int side = doll->skeleton.bones.items[bone].side == SIDE_RIGHT;
	const struct posture posture = posture_of(doll, bone, side);
	const struct quat into = quat_inverse(affine_rotation(&doll->pose[bone]));
	const struct quat trim = quat_mul(into, posture.now);
	const struct vec3 x = quat_rotate(trim, vec3_axis(0)), y = quat_rotate(trim, vec3_axis(1));
	const struct vec3 swing = vec3(radians(anatomy[role].middle[0]), 0,
	                               radians(anatomy[role].middle[1]) * (side ? -1 : 1));
	const struct quat middle = quat_mul(posture.at_ease, quat_from_spin(swing));
	const struct quat neutral = quat_mul(quat_mul(into, middle), quat_inverse(trim));

	if (role == ROLE_FOREARM || role == ROLE_SHIN)
		return (struct range){neutral, x, y, {play, play}, 0, fullest_bend};
	return (struct range){neutral,
	                      y,
	                      x,
	                      {anatomy[role].cone[0], anatomy[role].cone[1]},
	                      -anatomy[role].twist,
	                      anatomy[role].twist};
}

/* A creature's are about its first pose. A joint of a leg that is bent there is taken for a knee.
 */
static struct range
range_of_creature(const struct doll *doll, int index)
{
	const struct bone *bones = doll->skeleton.bones.items, *bone = &bones[index];
	const struct affine *first = skeleton_pose(&doll->skeleton, 0), *pose = doll->pose;
	const struct quat into = quat_inverse(affine_rotation(&first[index]));
	const struct quat was = quat_mul(into, affine_rotation(&first[bone->parent]));
	const struct quat is = quat_mul(quat_inverse(affine_rotation(&pose[index])),
	                                affine_rotation(&pose[bone->parent]));
	const struct quat neutral = quat_mul(is, quat_inverse(was));
	const struct vec3 before = quat_rotate(into, axis_along(first, bone->parent, index));
	const struct vec3 along =
		bone->reach > 0 ? quat_rotate(into, axis_along(first, index, bone->heir)) : before;
	const double bend = in_degrees(acos(clamp(vec3_dot(before, along), -1, 1)));
	const bool is_limb = bone->side != SIDE_MIDDLE;
	const double cone = is_limb ? 50 : bone->child_count > 1 ? 20 : 35;

	if (is_limb && bones[bone->parent].side != SIDE_MIDDLE && bend > 10 && bend < 120)
		return (struct range){neutral, vec3_unit(vec3_cross(before, along), along),
		                      along,   {2 * play, 2 * play},
		                      -bend,   125 - bend};
	return (struct range){neutral,      along, vec3_across(along, vec3_axis(0)),
	                      {cone, cone}, -20,   20};
}

/* A socket's oval lies along the joint's own axes, which in most rigs are the body's. */
static void
fit_cone(const struct range *range, double cone[2])
{
	const struct socket socket = socket_make(range->neutral, range->axis, range->cone, 0, 0);

	for (int i = 0; i < 2; i++) {
		const double cosine = clamp(vec3_dot(socket.across[i], range->broad), -1, 1);

		cone[i] = 1 / hypot(cosine / range->cone[0],
		                    sqrt(1 - cosine * cosine) / range->cone[1]);
	}
}

/* A limb that seems wrung right round has had its hinge misjudged, as when it is bent backward. */
static struct quat
neutral_of(const struct range *range, struct quat now)
{
	const double twist = quat_twist(quat_inverse(range->neutral), range->axis);
	const bool is_wrung = fabs(remainder(twist - (range->least + range->most) / 2, 360)) > 135;

	return quat_unit(quat_mul(quat_mul(now, range->neutral),
	                          quat_about(range->axis, is_wrung ? 180 : 0)));
}

static void
impose(struct scene *scene, struct thing *joint, const struct range *range, struct error *err)
{
	const struct quat now = thing_rotation(joint);
	const struct quat neutral = neutral_of(range, now);
	double cone[2], numbers[4];
	struct leeway leeway;

	fit_cone(range, cone);
	for (;;) {
		const struct socket socket = socket_make(neutral, range->axis, cone, -180, 180);

		leeway = socket_leeway(&socket, now);
		if (!(leeway.swing < radians(margin)) || fmin(cone[0], cone[1]) == 180)
			break;
		for (int i = 0; i < 2; i++)
			cone[i] = fmin(cone[i] + 1, 180);
	}
	const double twist = in_degrees(leeway.twist);

	quat_store(numbers, neutral);
	scene_set_numbers(scene, joint, KEY_NEUTRAL, numbers, err);
	scene_set_vector(scene, joint, KEY_AXIS, range->axis, err);
	scene_set_numbers(scene, joint, KEY_CONE, cone, err);
	scene_set_real(scene, joint, KEY_MIN, fmin(range->least, twist - margin), err);
	scene_set_real(scene, joint, KEY_MAX, fmax(range->most, twist + margin), err);
}

static void
reflect(struct affine *maps, size_t count)
{
	const struct affine mirror = {{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};

	for (size_t i = 0; i < count; i++)
		maps[i] = affine_mul(&mirror, &maps[i]);
}

/* A second call undoes it. */
static void
reflect_doll(struct doll *doll, struct vec3 up)
{
	reflect(doll->pose, doll->skeleton.bones.count);
	reflect(doll->skeleton.samples.items,
	        doll->skeleton.pose_count * doll->skeleton.bones.count);
	doll_learn(doll, up);
}

/* Limits are in the joints' own spaces, so a mirror image has those of its original. */
bool
doll_limit(struct doll *doll, struct scene *scene, struct error *err)
{
	const bool is_mirrored = affine_determinant(&doll->pose[0]) < 0;

	if (is_mirrored)
		reflect_doll(doll, scene_up(scene));
	for (int i = 0; i < doll_size(doll); i++) {
		const struct member *member = &doll->members[i];

		if (member->role == ROLE_NONE || !member->wants_limits)
			continue;
		const struct range range =
			member->human ? range_of_person(doll, i) : range_of_creature(doll, i);

		impose(scene, member->node, &range, err);
	}
	if (is_mirrored)
		reflect_doll(doll, scene_up(scene));
	return !error_failed(err);
}
