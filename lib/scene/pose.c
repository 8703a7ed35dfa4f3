#include "scene/pose.h"

static double
within_limits(const struct thing *joint, double value)
{
	return clamp(value, thing_real_or(joint, KEY_MIN, -INFINITY),
	             thing_real_or(joint, KEY_MAX, INFINITY));
}

/* A hinge's angle or a slider's slide. */
static double
joint_value(const struct thing *joint)
{
	const struct thing *leader = thing_target(joint, KEY_MIMIC);
	const struct thing *driven = leader && leader->kind == KIND_JOINT ? leader : joint;
	const double value = thing_real(
		driven, thing_int(driven, KEY_TYPE) == JOINT_SLIDER ? KEY_SLIDE : KEY_ANGLE);

	if (driven == joint)
		return within_limits(joint, value);
	return within_limits(joint, within_limits(leader, value) * thing_real(joint, KEY_RATIO) +
	                                    thing_real(joint, KEY_OFFSET));
}

static void
move_joint(const struct thing *joint, struct vec3 *position, struct quat *rotation)
{
	const enum joint_type type = (enum joint_type)thing_int(joint, KEY_TYPE);

	if (type != JOINT_HINGE && type != JOINT_SLIDER)
		return;
	const struct vec3 axis = vec3_unit(thing_vector(joint, KEY_AXIS), vec3(1, 0, 0));
	if (type == JOINT_HINGE)
		*rotation = quat_mul(*rotation, quat_about(axis, joint_value(joint)));
	else
		*position = vec3_step(*position, quat_rotate(*rotation, axis), joint_value(joint));
}

/* `up` is the world's, seen from the parent, so that an aimed camera stays upright. */
static struct quat
aim(const struct thing *node, struct vec3 position, struct vec3 up)
{
	if (thing_find(node, KEY_LOOK))
		return quat_looking(vec3_sub(thing_vector(node, KEY_LOOK), position), up);
	if (node->kind == KIND_LIGHT && !thing_find(node, KEY_QUAT) && !thing_find(node, KEY_ROT))
		return quat_looking(thing_vector_or(node, KEY_DIR, vec3_scale(up, -1)), up);
	return thing_rotation(node);
}

static void
pose_node(struct thing *node, const struct pose *above, struct vec3 up)
{
	struct vec3 position = thing_vector(node, KEY_POS);
	const bool aims = node->kind == KIND_CAMERA || node->kind == KIND_LIGHT;
	struct quat rotation =
		aims ? aim(node, position, quat_rotate(quat_inverse(above->turn), up))
		     : thing_rotation(node);
	struct pose *pose = &node->pose;

	if (node->kind == KIND_JOINT)
		move_joint(node, &position, &rotation);
	pose->local = affine_compose(position, rotation, thing_vector(node, KEY_SCALE));
	pose->world = affine_mul(&above->world, &pose->local);
	pose->turn = quat_mul(above->turn, rotation);
	pose->stamp = stamp_later(node->stamp, above->stamp);
	if (thing_target(node, KEY_MIMIC))
		pose->stamp = stamp_later(pose->stamp, thing_target(node, KEY_MIMIC)->stamp);
	pose->visible = above->visible && thing_int(node, KEY_VISIBLE);
}

void
scene_pose(struct scene *scene)
{
	const struct pose origin = {
		.world = AFFINE_IDENTITY, .turn = QUAT_IDENTITY, .visible = true};
	const struct vec3 up = scene_up(scene);

	for (size_t i = 0; i < scene->nodes.count; i++) {
		struct thing *node = scene->nodes.items[i];

		if (!node->pose_stale && !thing_target(node, KEY_MIMIC))
			continue;
		pose_node(node, node->parent ? &node->parent->pose : &origin, up);
		node->pose_stale = false;
		for (struct thing *child = node->first_child; child; child = child->next_sibling)
			child->pose_stale = true;
	}
}
