#include "scene/joint.h"

/* Toward the joints that hang from it, or failing those toward anything that does. */
static struct vec3
bone_direction(const struct thing *node)
{
	struct vec3 joints = {0}, others = {0};

	for (const struct thing *child = node->first_child; child; child = child->next_sibling) {
		struct vec3 *sum = child->kind == KIND_JOINT ? &joints : &others;

		*sum = vec3_add(*sum, thing_vector(child, KEY_POS));
	}
	return vec3_unit(joints, vec3_unit(others, vec3_axis(0)));
}

bool
joint_socket(const struct thing *joint, struct quat declared, struct socket *socket)
{
	const bool is_saddle = thing_int(joint, KEY_TYPE) == JOINT_SADDLE;
	const double min = thing_real_or(joint, KEY_MIN, -INFINITY),
		     max = thing_real_or(joint, KEY_MAX, INFINITY);
	const struct value *neutral = thing_find(joint, KEY_NEUTRAL);

	*socket = socket_make(
		neutral ? quat_unit(quat_load(neutral->numbers)) : declared,
		vec3_unit(thing_vector_or(joint, KEY_AXIS, bone_direction(joint)), vec3_axis(0)),
		thing_numbers(joint, KEY_CONE), is_saddle ? 0 : min, is_saddle ? 0 : max);
	return is_saddle || isfinite(min) || isfinite(max) || thing_find(joint, KEY_CONE);
}
