#include "ik/link.h"

#include "scene/joint.h"
#include "scene/pose.h"

static bool
is_unscaled(const struct thing *node)
{
	return vec3_equal(thing_vector_or(node, KEY_SCALE, vec3(1, 1, 1)), vec3(1, 1, 1));
}

static bool
is_rigid(const struct thing *node)
{
	while (node && is_unscaled(node))
		node = node->parent;
	return !node;
}

void
link_fix(struct link *link, struct thing *node, const struct link *parent)
{
	*link = (struct link){.node = node,
	                      .parent = NO_LINK,
	                      .type = JOINT_FIXED,
	                      .scale = thing_vector_or(node, KEY_SCALE, vec3(1, 1, 1)),
	                      .is_rigid = parent ? parent->is_rigid && is_unscaled(node)
	                                         : is_rigid(node),
	                      .leader = NO_LINK};
	link->setting.position = node->pose.local.origin;
	link->setting.turn = quat_mul(quat_inverse(pose_above(node)->turn), node->pose.turn);
	link->given = link->setting;
}

struct setting
setting_of(const struct thing *node)
{
	const bool slides = node->kind == KIND_JOINT && thing_int(node, KEY_TYPE) == JOINT_SLIDER;

	return (struct setting){thing_real_or(node, slides ? KEY_SLIDE : KEY_ANGLE, 0),
	                        thing_rotation(node), thing_vector(node, KEY_POS)};
}

void
link_loosen(struct link *link, struct quat rest, double metre)
{
	static const int freedoms[] = {[JOINT_BALL] = 3,
	                               [JOINT_SADDLE] = 2,
	                               [JOINT_HINGE] = 1,
	                               [JOINT_SLIDER] = 1,
	                               [JOINT_FIXED] = 0};
	const struct thing *node = link->node;

	link->setting = link->given = setting_of(node);
	link->preferred = link->given;
	link->stride = metre;
	link->ease = sqrt(1 - thing_real_or(node, KEY_STIFFNESS, 0));
	if (node->kind != KIND_JOINT)
		return;
	link->type = (enum joint_type)thing_int(node, KEY_TYPE);
	link->own_freedoms = freedoms[link->type];
	link->axis = pose_joint_axis(node);
	link->min = thing_real_or(node, KEY_MIN, -INFINITY);
	link->max = thing_real_or(node, KEY_MAX, INFINITY);
	if (link->own_freedoms > 1)
		link->has_socket = joint_socket(node, rest, &link->socket);
	else
		link->setting.value = link->given.value =
			clamp(link->given.value, link->min, link->max);
}

void
link_axes(const struct link *link, struct vec3 axes[3])
{
	if (link->has_socket)
		socket_axes(&link->socket, link->setting.turn, axes);
	else
		for (int i = 0; i < 3; i++)
			axes[i] = link->type == JOINT_BALL ? vec3_axis(i) : link->axis;
}

struct vec3
link_inward(const struct link *link, struct vec3 point)
{
	struct affine inward;
	const struct vec3 own =
		affine_invert(&link->world, &inward) ? affine_point(&inward, point) : vec3(0, 0, 0);

	return vec3_mul(own, link->scale);
}

void
link_move(struct link *link, const double *steps)
{
	struct setting *setting = &link->setting;
	const double ease = link->ease;

	if (ease == 0)
		return;
	if (link->own_freedoms == 1) {
		setting->value = clamp(setting->value + steps[0] * ease * link_value_unit(link),
		                       link->min, link->max);
	} else if (link->own_freedoms > 1) {
		const double eased[3] = {steps[0] * ease, steps[1] * ease,
		                         link->own_freedoms > 2 ? steps[2] * ease : 0};

		setting->turn = link->has_socket
		                        ? socket_move(&link->socket, setting->turn, eased)
		                        : quat_unit(quat_mul(setting->turn,
		                                             quat_from_spin(vec3_load(eased))));
	}
	if (link->travels)
		setting->position =
			vec3_step(setting->position, vec3_load(steps + link->own_freedoms),
		                  ease * link->stride);
}

void
link_steps(const struct link *link, const struct setting *to, double *steps)
{
	const struct setting *from = &link->setting;
	double all[LINK_MOST_FREEDOMS] = {0};

	if (link->own_freedoms == 1)
		all[0] = (to->value - from->value) / link_value_unit(link);
	else if (link->has_socket)
		socket_steps(&link->socket, from->turn, to->turn, all);
	else
		vec3_store(all, quat_spin(quat_mul(quat_inverse(from->turn), to->turn)));
	if (link->travels)
		vec3_store(all + link->own_freedoms,
		           vec3_scale(vec3_sub(to->position, from->position), 1 / link->stride));
	for (int i = 0; i < link_freedoms(link); i++)
		steps[i] = link->ease > 0 ? all[i] / link->ease : 0;
}

void
link_set(struct link *link, const struct setting *setting)
{
	if (link->own_freedoms == 1 && link->ease > 0)
		link->setting.value = clamp(setting->value, link->min, link->max);
	if (link->is_carried || (link->own_freedoms > 1 && link->ease > 0))
		link->setting.turn =
			link->has_socket && !link->is_carried
				? socket_move(&link->socket, setting->turn, (const double[3]){0})
				: setting->turn;
	if (link->is_carried || (link->travels && link->ease > 0))
		link->setting.position = setting->position;
}

static bool
is_same_turn(struct quat a, struct quat b)
{
	return a.w == b.w && a.x == b.x && a.y == b.y && a.z == b.z;
}

bool
link_store(const struct link *link, struct scene *scene, struct overrides *overrides,
           struct error *err)
{
	const struct setting *setting = &link->setting;
	double numbers[4];

	if (link->own_freedoms == 1 && link->leader == NO_LINK)
		overrides_set(overrides, scene, link->node,
		              link->type == JOINT_SLIDER ? KEY_SLIDE : KEY_ANGLE, &setting->value,
		              err);
	if (!is_same_turn(setting->turn, link->given.turn)) {
		quat_store(numbers, setting->turn);
		overrides_set(overrides, scene, link->node, KEY_QUAT, numbers, err);
	}
	if (link->travels || link->is_carried) {
		vec3_store(numbers, setting->position);
		overrides_set(overrides, scene, link->node, KEY_POS, numbers, err);
	}
	return !error_failed(err);
}

struct setting
setting_mix(const struct setting *a, const struct setting *b, double share)
{
	return (struct setting){a->value + (b->value - a->value) * share,
	                        quat_slerp(a->turn, b->turn, share),
	                        vec3_mix(a->position, b->position, share)};
}

bool
setting_equal(const struct setting *a, const struct setting *b)
{
	return a->value == b->value && is_same_turn(a->turn, b->turn) &&
	       vec3_equal(a->position, b->position);
}
