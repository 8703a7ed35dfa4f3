#include "anim/posing.h"

#include "scene/pose.h"

bool
posing_is_hinge(const struct thing *node)
{
	return node->kind == KIND_JOINT && thing_int(node, KEY_TYPE) == JOINT_HINGE;
}

struct vec3
posing_hinge_axis(const struct thing *hinge)
{
	return quat_rotate(hinge->pose.turn, pose_joint_axis(hinge));
}

enum key
posing_key(const struct thing *node)
{
	return posing_is_hinge(node) ? KEY_ANGLE : KEY_QUAT;
}

static struct vec3
in_parent(const struct thing *node, struct vec3 vector)
{
	struct affine inward;

	return affine_invert(&pose_above(node)->world, &inward) ? affine_vector(&inward, vector)
	                                                        : vector;
}

struct vec3
posing_unscaled(const struct thing *node, struct vec3 vector)
{
	return quat_rotate(pose_above(node)->turn, in_parent(node, vector));
}

/* The legal angle that is nearest to this one, round the circle. */
static double
legal_angle(const struct thing *hinge, double angle)
{
	const double min = thing_real_or(hinge, KEY_MIN, -INFINITY);
	const double max = thing_real_or(hinge, KEY_MAX, INFINITY);
	const double near =
		max - min < 360 ? (min + max) / 2 : clamp(thing_real(hinge, KEY_ANGLE), min, max);

	return clamp(near + remainder(angle - near, 360), min, max);
}

bool
posing_turn(struct scene *scene, struct thing *node, struct quat turn, struct error *err)
{
	turn = quat_mul(quat_inverse(pose_above(node)->turn), turn);
	if (posing_is_hinge(node)) {
		turn = quat_mul(quat_inverse(thing_rotation(node)), turn);
		scene_set_real(scene, node, KEY_ANGLE,
		               legal_angle(node, quat_twist(turn, pose_joint_axis(node))), err);
	} else {
		scene_set_quat(scene, node, quat_unit(turn), err);
	}
	scene_pose_under(scene, node);
	return !error_failed(err);
}

bool
posing_swing(struct scene *scene, struct thing *node, const struct thing *end, struct vec3 goal,
             struct error *err)
{
	struct vec3 from = posing_unscaled(node, vec3_sub(posing_place(end), posing_place(node)));
	struct vec3 to = posing_unscaled(node, vec3_sub(goal, posing_place(node)));

	if (posing_is_hinge(node)) {
		const struct vec3 axis = posing_hinge_axis(node);

		from = vec3_reject(from, axis);
		to = vec3_reject(to, axis);
	}
	return posing_turn(scene, node, quat_mul(quat_between(from, to), node->pose.turn), err);
}

bool
posing_shift(struct scene *scene, struct thing *node, struct vec3 shift, struct error *err)
{
	scene_set_vector(scene, node, KEY_POS,
	                 vec3_add(thing_vector(node, KEY_POS), in_parent(node, shift)), err);
	scene_pose_under(scene, node);
	return !error_failed(err);
}
