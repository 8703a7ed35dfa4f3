/* Poses the nodes of dynamic bodies. */
#include "anim/posing.h"
#include "scene/pose.h"
#include "simulation/exchange.h"

/* The position and rotation in its parent that put a node where its body is. */
static struct site
local_site(const struct build *build, const struct body *body, const struct body_role *role)
{
	const struct thing *node = role->node;
	const struct vec3 origin =
		vec3_sub(body->state.centre, quat_rotate(body->state.turn, role->centre));
	const struct vec3 place = vec3_scale(origin, 1 / build->unit);
	struct affine inward;

	if (!node->parent || !affine_invert(&node->parent->pose.world, &inward))
		return (struct site){place, body->state.turn};
	return (struct site){
		affine_point(&inward, place),
		quat_near(quat_mul(quat_inverse(site_turn_above(node)), body->state.turn),
	                  thing_rotation(node))};
}

/* A joint gets only what its type lets it have, so a skeleton stays whole. */
static bool
publish_joint(struct scene *scene, struct thing *joint, struct site local, struct error *err)
{
	switch ((enum joint_type)thing_int(joint, KEY_TYPE)) {
	case JOINT_FIXED:
		return true;
	case JOINT_SLIDER:
		return scene_set_real(
			scene, joint, KEY_SLIDE,
			vec3_dot(vec3_sub(local.origin, thing_vector(joint, KEY_POS)),
		                 quat_rotate(thing_rotation(joint), pose_joint_axis(joint))),
			err);
	default:
		return posing_turn(scene, joint, quat_mul(pose_above(joint)->turn, local.turn),
		                   err);
	}
}

/* Nothing else may go on posing a free body. */
static bool
set_free(struct scene *scene, struct thing *node, struct error *err)
{
	static const enum key others[] = {KEY_FOLLOW, KEY_WATCH, KEY_ORBIT, KEY_UPRIGHT};

	for (size_t i = 0; i < COUNT_OF(others); i++)
		if (thing_target(node, others[i]))
			scene_set_copy(scene, node,
			               &(struct value){.spec = schema_key(KIND_NODE, others[i]),
			                               .text = (char[]){""}},
			               err);
		else if (thing_real_or(node, others[i], 0) != 0)
			scene_set_real(scene, node, others[i], 0, err);
	if (node->kind == KIND_JOINT && thing_int(node, KEY_TYPE) != JOINT_BALL)
		scene_set_real(scene, node, KEY_TYPE, JOINT_BALL, err);
	return !error_failed(err);
}

static bool
publish_free(struct scene *scene, struct body_role *role, struct site local, struct error *err)
{
	const bool may_be_held = !role->is_published || role->node->stamp == scene->tick;

	role->is_published = true;
	return (!may_be_held || set_free(scene, role->node, err)) &&
	       scene_set_vector(scene, role->node, KEY_POS, local.origin, err) &&
	       scene_set_quat(scene, role->node, local.turn, err);
}

/* Bodies come after those above them, so each finds its parent posed. */
bool
exchange_publish(const struct build *build, struct error *err)
{
	for (size_t i = 0; i < build->world->bodies.count; i++) {
		const struct body *body = &build->world->bodies.items[i];
		struct body_role *role = &build->cast->bodies.items[i];

		if (!body->is_dynamic || role->node->dropped)
			continue;
		const struct site local = local_site(build, body, role);

		if (!(role->hangs ? publish_joint(build->scene, role->node, local, err)
		                  : publish_free(build->scene, role, local, err)))
			return false;
		if (role->node->first_child)
			scene_pose_under(build->scene, role->node);
	}
	return true;
}
