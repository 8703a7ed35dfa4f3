#include "scene/pose.h"

static double
within_limits(const struct thing *joint, double value)
{
	return clamp(value, thing_real_or(joint, KEY_MIN, -INFINITY),
	             thing_real_or(joint, KEY_MAX, INFINITY));
}

double
pose_joint_value(const struct thing *joint)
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

static bool
is_joint_of_type(const struct thing *node, enum joint_type type)
{
	return node->kind == KIND_JOINT && thing_int(node, KEY_TYPE) == (int)type;
}

struct vec3
pose_joint_axis(const struct thing *joint)
{
	return vec3_unit(thing_vector(joint, KEY_AXIS), vec3(1, 0, 0));
}

const struct pose *
pose_above(const struct thing *node)
{
	static const struct pose world = {
		.world = {.x.x = 1, .y.y = 1, .z.z = 1}, .turn.w = 1, .visible = true};

	return node->parent ? &node->parent->pose : &world;
}

static struct vec3
seen_from_parent(const struct thing *node, struct vec3 direction)
{
	return quat_rotate(quat_inverse(pose_above(node)->turn), direction);
}

/* How far a node is from its parent's origin, or from the node that it follows. */
static struct vec3
offset_of(const struct thing *node, struct vec3 up)
{
	const double orbit = thing_real_or(node, KEY_ORBIT, 0);
	struct vec3 offset = thing_vector(node, KEY_POS);

	if (orbit != 0)
		offset = quat_rotate(quat_about(seen_from_parent(node, up), orbit), offset);
	if (is_joint_of_type(node, JOINT_SLIDER))
		offset = vec3_step(offset, quat_rotate(thing_rotation(node), pose_joint_axis(node)),
		                   pose_joint_value(node));
	return offset;
}

static uint64_t
stamp_of(const struct thing *node)
{
	const struct thing *leader = thing_target(node, KEY_MIMIC);

	return stamp_later(stamp_later(node->stamp, pose_above(node)->stamp),
	                   leader ? leader->stamp : 0);
}

/*
 * Where `other` has its origin, in the space of the node's parent. It need not have been posed, so
 * that two nodes can watch each other. What that depends on goes into the node's stamp.
 */
static struct vec3
locate(struct thing *node, const struct thing *other, struct vec3 up)
{
	struct vec3 origin = {0};
	struct affine inward;

	while (other) {
		const struct affine *above = &pose_above(other)->world;

		origin = vec3_add(origin, affine_vector(above, offset_of(other, up)));
		node->pose.stamp = stamp_later(node->pose.stamp, stamp_of(other));
		other = thing_target(other, KEY_FOLLOW);
		if (!other)
			origin = vec3_add(origin, above->origin);
	}
	return affine_invert(&pose_above(node)->world, &inward) ? affine_point(&inward, origin)
	                                                        : vec3(0, 0, 0);
}

static bool
faces_minus_z(enum kind kind)
{
	return kind == KIND_CAMERA || kind == KIND_LIGHT;
}

static struct vec3
front_of(enum kind kind, struct vec3 up)
{
	return faces_minus_z(kind) ? vec3(0, 0, -1) : vec3_cross(vec3_axis(0), up);
}

struct quat
pose_facing(enum kind kind, struct vec3 up, struct vec3 ahead, struct vec3 top)
{
	const struct quat looking = quat_looking(ahead, top);

	return faces_minus_z(kind)
	               ? looking
	               : quat_mul(looking, quat_inverse(quat_looking(front_of(kind, up), up)));
}

/* Aiming is by the world's up, so that a camera stays upright under any parent. */
static struct quat
aim(struct thing *node, struct vec3 position, struct vec3 up)
{
	const struct thing *watched = thing_target(node, KEY_WATCH);

	if (watched || thing_find(node, KEY_LOOK)) {
		struct vec3 point = thing_vector_or(node, KEY_LOOK, vec3(0, 0, 0));

		if (watched)
			point = vec3_add(point, locate(node, watched, up));
		return quat_mul(pose_facing(node->kind, up, vec3_sub(point, position),
		                            seen_from_parent(node, up)),
		                thing_rotation(node));
	}
	if (node->kind == KIND_LIGHT && !thing_find(node, KEY_QUAT) && !thing_find(node, KEY_ROT)) {
		const struct vec3 top = seen_from_parent(node, up);

		return quat_looking(thing_vector_or(node, KEY_DIR, vec3_scale(top, -1)), top);
	}
	return thing_rotation(node);
}

/* A node that faces straight up or down is as upright in one roll as in another. */
static struct quat
without_roll(const struct thing *node, struct quat rotation, struct vec3 up)
{
	const struct vec3 ahead = quat_rotate(rotation, front_of(node->kind, up));
	const struct vec3 top = seen_from_parent(node, up);

	return vec3_length(vec3_cross(ahead, top)) > 1e-6 ? pose_facing(node->kind, up, ahead, top)
	                                                  : rotation;
}

static void
pose_node(struct thing *node, struct vec3 up)
{
	const struct pose *above = pose_above(node);
	struct pose *pose = &node->pose;

	pose->stamp = stamp_of(node);
	const struct vec3 position =
		thing_target(node, KEY_FOLLOW) ? locate(node, node, up) : offset_of(node, up);
	struct quat rotation = aim(node, position, up);
	if (is_joint_of_type(node, JOINT_HINGE))
		rotation = quat_mul(rotation,
		                    quat_about(pose_joint_axis(node), pose_joint_value(node)));
	if (thing_real_or(node, KEY_UPRIGHT, 0) != 0)
		rotation = without_roll(node, rotation, up);
	pose->local = affine_compose(position, rotation, thing_vector(node, KEY_SCALE));
	pose->world = affine_mul(&above->world, &pose->local);
	pose->turn = quat_mul(above->turn, rotation);
	pose->visible = above->visible && thing_int(node, KEY_VISIBLE);
}

/* Nothing marks such a node stale when the other one moves. */
static bool
depends_on_another(const struct thing *node)
{
	return thing_target(node, KEY_MIMIC) || thing_target(node, KEY_FOLLOW) ||
	       thing_target(node, KEY_WATCH);
}

void
scene_pose(struct scene *scene)
{
	const struct vec3 up = scene_up(scene);

	for (size_t i = 0; i < scene->nodes.count; i++) {
		struct thing *node = scene->nodes.items[i];

		if (!node->pose_stale && !depends_on_another(node))
			continue;
		pose_node(node, up);
		node->pose_stale = false;
		for (struct thing *child = node->first_child; child; child = child->next_sibling)
			child->pose_stale = true;
	}
}

void
scene_pose_under(const struct scene *scene, struct thing *top)
{
	const struct vec3 up = scene_up(scene);

	for (struct thing *node = top; node; node = thing_next_under(top, node)) {
		pose_node(node, up);
		node->pose_stale = false;
	}
}
