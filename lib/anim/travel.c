#include "anim/travel.h"

#include "scene/pose.h"

struct travel_node {
	struct vec3 first; /* its position in the first pose */
	double roam;       /* the furthest that it has been from there, at the world's scale */
	bool is_carried;   /* it is a mover, or under one */
};

bool
travel_watch(struct travel *travel, struct scene *pose, struct error *err)
{
	const bool is_first = !travel->nodes;

	if (is_first &&
	    !(travel->nodes = memory_new(pose->things.count, sizeof *travel->nodes, err)))
		return false;
	scene_pose(pose);
	for (size_t i = 0; i < pose->nodes.count; i++) {
		const struct thing *node = pose->nodes.items[i];
		struct travel_node *seen = &travel->nodes[node->index];

		if (is_first)
			seen->first = thing_vector(node, KEY_POS);
		struct vec3 step = vec3_sub(thing_vector(node, KEY_POS), seen->first);
		if (node->parent)
			step = affine_vector(&node->parent->pose.world, step);
		seen->roam = fmax(seen->roam, vec3_length(step));
	}
	return true;
}

/* Captures often give every joint a position, which differs only in its last digits. */
bool
travel_choose(struct travel *travel, bool turns, struct mixer *mixer, const struct scene *scene,
              struct error *err)
{
	const struct scene *pose = mixer->poses;
	const struct value pos = {.spec = schema_key(KIND_NODE, KEY_POS)};
	const struct value quat = {.spec = schema_key(KIND_NODE, KEY_QUAT)};
	double most = 0;

	for (size_t i = 0; i < pose->things.count; i++)
		most = fmax(most, travel->nodes[i].roam);
	for (size_t i = 0; i < pose->nodes.count; i++) {
		const struct thing *node = pose->nodes.items[i];
		struct travel_node *seen = &travel->nodes[node->index];

		seen->is_carried = node->parent && travel->nodes[node->parent->index].is_carried;
		if (seen->is_carried || seen->roam < 0.01 * most)
			continue;
		seen->is_carried = true;
		if (!list_push(&travel->movers, node->index, err) ||
		    !mixer_claim(mixer, node->index, &pos, scene, err) ||
		    (turns && !mixer_claim(mixer, node->index, &quat, scene, err)))
			return false;
		size_t *leader = travel->movers.items;
		if (seen->roam > travel->nodes[*leader].roam) {
			travel->movers.items[travel->movers.count - 1] = *leader;
			*leader = node->index;
		}
	}
	return true;
}

struct station
travel_station(const struct travel *travel, struct scene *pose)
{
	const struct thing *leader = pose->things.items[travel->movers.items[0]];

	scene_pose(pose);
	return (struct station){leader->pose.world.origin, leader->pose.turn};
}

struct affine
travel_between(const struct travel *travel, struct station from, struct station to, bool turns)
{
	const double angle =
		turns ? quat_twist(quat_mul(to.turn, quat_inverse(from.turn)), travel->up) : 0;
	const struct quat turn = quat_about(travel->up, angle);
	const struct vec3 shift = vec3_sub(to.place, quat_rotate(turn, from.place));

	return affine_compose(vec3_reject(shift, travel->up), turn, vec3(1, 1, 1));
}

struct affine
travel_repeat(struct affine move, long times)
{
	struct affine total = AFFINE_IDENTITY;

	for (; times > 0; times /= 2, move = affine_mul(&move, &move))
		if (times % 2)
			total = affine_mul(&total, &move);
	return total;
}

static bool
carry_node(struct thing *node, const struct affine *move, struct scene *pose, struct error *err)
{
	const struct affine outward = pose_above(node)->world;
	const struct quat above = pose_above(node)->turn;
	const struct quat turn =
		quat_mul(quat_inverse(above), quat_mul(affine_rotation(move), above));
	const struct vec3 place =
		affine_point(move, affine_point(&outward, thing_vector(node, KEY_POS)));
	struct affine inward;

	if (affine_invert(&outward, &inward))
		scene_set_vector(pose, node, KEY_POS, affine_point(&inward, place), err);
	if (fabs(turn.w) < 1 - 1e-15 && !thing_find(node, KEY_LOOK) && !thing_find(node, KEY_DIR))
		scene_set_quat(pose, node, quat_mul(turn, thing_rotation(node)), err);
	return !error_failed(err);
}

bool
travel_carry(const struct travel *travel, const struct affine *move, struct scene *pose,
             struct error *err)
{
	scene_pose(pose);
	for (size_t i = 0; i < travel->movers.count; i++)
		if (!carry_node(pose->things.items[travel->movers.items[i]], move, pose, err))
			return false;
	return true;
}

void
travel_free(struct travel *travel)
{
	free(travel->nodes);
	travel->nodes = NULL;
	list_free(&travel->movers);
}
