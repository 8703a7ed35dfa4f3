#include "ik/rig.h"

#include <assert.h>

#include "scene/pose.h"

/* What `places` holds until the bones are listed. */
enum { CARRIED = -2, MOVED = -3 };

static bool
mark_chain(struct rig *rig, const struct thing *goal, struct error *err)
{
	const struct thing *end = thing_target(goal, KEY_END), *base = thing_target(goal, KEY_BASE);
	bool is_within = true, any_moves = false;

	assert(end);
	for (const struct thing *node = end; node; node = node->parent) {
		int *place = &rig->places.items[node->index];
		const bool moves = is_within && node->kind == KIND_JOINT &&
		                   thing_int(node, KEY_TYPE) != JOINT_FIXED;

		*place = moves || *place == MOVED ? MOVED : CARRIED;
		any_moves |= moves;
		is_within &= node != base;
	}
	if (base && is_within)
		return error_at(err, goal->where,
		                "goal \"%.60s\": its end \"%.60s\" is not below its base \"%.60s\"",
		                goal->name, end->name, base->name);
	return any_moves ||
	       error_at(err, goal->where,
	                "goal \"%.60s\": there is no joint that can move its end \"%.60s\"",
	                goal->name, end->name);
}

/* Whether nothing stretches or mirrors a node. */
static bool
is_rigid(const struct thing *node)
{
	const struct vec3 x = node->pose.world.x, y = node->pose.world.y, z = node->pose.world.z;
	const struct vec3 off = vec3_sub(vec3_cross(x, y), z);

	return fabs(vec3_dot(x, x) - 1) + fabs(vec3_dot(y, y) - 1) + fabs(vec3_dot(x, y)) < 1e-12 &&
	       vec3_dot(off, off) < 1e-24;
}

static struct bone
bone_of(const struct rig *rig, struct thing *node, bool moves)
{
	struct bone bone = {.node = node,
	                    .parent = node->parent ? rig->places.items[node->parent->index]
	                                           : RIG_NONE,
	                    .type = JOINT_FIXED,
	                    .position = node->pose.local.origin,
	                    .scale = thing_vector_or(node, KEY_SCALE, vec3(1, 1, 1)),
	                    .leader = RIG_NONE};

	if (!moves) {
		bone.setting.turn = quat_mul(quat_inverse(pose_above(node)->turn), node->pose.turn);
		return bone;
	}
	bone.is_rigid = is_rigid(node);
	bone.type = (enum joint_type)thing_int(node, KEY_TYPE);
	bone.axis = vec3_unit(thing_vector(node, KEY_AXIS), vec3_axis(0));
	bone.min = thing_real_or(node, KEY_MIN, -INFINITY);
	bone.max = thing_real_or(node, KEY_MAX, INFINITY);
	bone.setting.turn = bone.given = thing_rotation(node);
	bone.half_turned =
		quat_mul(bone.given, (struct quat){0, bone.axis.x, bone.axis.y, bone.axis.z});
	bone.setting.value =
		clamp(thing_real(node, bone.type == JOINT_SLIDER ? KEY_SLIDE : KEY_ANGLE), bone.min,
	              bone.max);
	if (bone.type == JOINT_SLIDER)
		bone.position = thing_vector(node, KEY_POS);
	return bone;
}

/* A mimic moves only with its leader, so one whose leader is out of the rig stays as it is. */
static void
number_freedoms(struct rig *rig)
{
	rig->freedom_count = 0;
	for (size_t i = 0; i < rig->bones.count; i++) {
		struct bone *bone = &rig->bones.items[i];

		bone->freedom = rig->freedom_count;
		if (bone_freedoms(bone) != 1 || !thing_target(bone->node, KEY_MIMIC))
			rig->freedom_count += bone_freedoms(bone);
	}
	for (size_t i = 0; i < rig->bones.count; i++) {
		struct bone *bone = &rig->bones.items[i];
		const struct thing *leader =
			bone_freedoms(bone) == 1 ? thing_target(bone->node, KEY_MIMIC) : NULL;
		const int place = leader ? rig->places.items[leader->index] : RIG_NONE;

		if (place >= 0 && bone_freedoms(&rig->bones.items[place]) == 1) {
			bone->leader = place;
			bone->freedom = rig->bones.items[place].freedom;
			bone->ratio = thing_real(bone->node, KEY_RATIO);
			bone->offset = thing_real(bone->node, KEY_OFFSET);
		} else if (leader) {
			*bone = bone_of(rig, bone->node, false);
		}
	}
}

static struct goal
goal_of(const struct rig *rig, const struct thing *node)
{
	struct goal goal = {node,
	                    rig->places.items[thing_target(node, KEY_END)->index],
	                    thing_find(node, KEY_QUAT) || thing_find(node, KEY_ROT),
	                    node->pose.world.origin,
	                    node->pose.turn,
	                    0,
	                    false};
	struct vec3 last = rig->bones.items[goal.end].node->pose.world.origin;
	bool slides = false;

	for (int i = goal.end; i != RIG_NONE; i = rig->bones.items[i].parent) {
		const struct bone *bone = &rig->bones.items[i];

		if (bone->type != JOINT_FIXED) {
			goal.reach += vec3_distance(last, bone->node->pose.world.origin);
			last = bone->node->pose.world.origin;
		}
		slides |= bone->type == JOINT_SLIDER;
	}
	goal.is_too_far = !slides && vec3_distance(last, goal.position) > goal.reach;
	goal.reach = goal.reach > 1e-6 * rig->metre ? goal.reach : rig->metre;
	return goal;
}

bool
rig_build(struct rig *rig, const struct scene *scene, const struct thing *const *goals,
          size_t count, struct error *err)
{
	rig->bones.count = rig->goals.count = 0;
	rig->metre = scene_metre(scene);
	if (!list_reserve(&rig->places, scene->things.count, err))
		return false;
	for (size_t i = 0; i < scene->things.count; i++)
		rig->places.items[i] = RIG_NONE;
	for (size_t i = 0; i < count; i++)
		if (!mark_chain(rig, goals[i], err))
			return false;
	for (size_t i = 0; i < scene->nodes.count; i++) {
		struct thing *node = scene->nodes.items[i];
		int *place = &rig->places.items[node->index];
		const bool is_bone =
			*place == MOVED || (*place == CARRIED && node->parent &&
		                            rig->places.items[node->parent->index] >= 0);

		if (is_bone && !list_push(&rig->bones, bone_of(rig, node, *place == MOVED), err))
			return false;
		*place = is_bone ? (int)rig->bones.count - 1 : RIG_NONE;
	}
	number_freedoms(rig);
	for (size_t i = 0; i < count; i++)
		if (!list_push(&rig->goals, goal_of(rig, goals[i]), err))
			return false;
	return true;
}

/* The solver's time goes here, and this is several times as quick as composing two maps. */
static inline void
place_bone(struct bone *bone, const struct affine *above, struct vec3 position, struct quat q)
{
	const double xx = 2 * q.x * q.x, yy = 2 * q.y * q.y, zz = 2 * q.z * q.z;
	const double xy = 2 * q.x * q.y, yz = 2 * q.y * q.z, zx = 2 * q.z * q.x;
	const double wx = 2 * q.w * q.x, wy = 2 * q.w * q.y, wz = 2 * q.w * q.z;

	bone->world = (struct affine){
		vec3_scale(affine_vector(above, vec3(1 - yy - zz, xy + wz, zx - wy)),
	                   bone->scale.x),
		vec3_scale(affine_vector(above, vec3(xy - wz, 1 - zz - xx, yz + wx)),
	                   bone->scale.y),
		vec3_scale(affine_vector(above, vec3(zx + wy, yz - wx, 1 - xx - yy)),
	                   bone->scale.z),
		affine_point(above, position)};
}

static inline struct quat
hinge_turn(const struct bone *bone)
{
	const double c = cos(radians(bone->setting.value) / 2),
		     s = sin(radians(bone->setting.value) / 2);
	const struct quat a = bone->given, b = bone->half_turned;

	return (struct quat){c * a.w + s * b.w, c * a.x + s * b.x, c * a.y + s * b.y,
	                     c * a.z + s * b.z};
}

void
rig_pose(struct rig *rig)
{
	struct bone *const bones = rig->bones.items;

	for (struct bone *bone = bones; bone < bones + rig->bones.count; bone++) {
		const bool is_first = bone->parent == RIG_NONE;
		struct vec3 position = bone->position;
		struct quat turn = bone->setting.turn;

		if (bone->leader != RIG_NONE)
			bone->setting.value = clamp(
				bones[bone->leader].setting.value * bone->ratio + bone->offset,
				bone->min, bone->max);
		if (bone->type == JOINT_HINGE)
			turn = hinge_turn(bone);
		if (bone->type == JOINT_SLIDER)
			position = vec3_step(position, quat_rotate(turn, bone->axis),
			                     bone->setting.value);
		place_bone(bone,
		           is_first ? &pose_above(bone->node)->world : &bones[bone->parent].world,
		           position, turn);
		bone->turn = quat_mul(
			is_first ? pose_above(bone->node)->turn : bones[bone->parent].turn, turn);
	}
}

bool
rig_store(const struct rig *rig, struct scene *scene, struct error *err)
{
	for (size_t i = 0; i < rig->bones.count; i++) {
		const struct bone *bone = &rig->bones.items[i];
		const struct quat turn = bone->setting.turn;

		if (bone_freedoms(bone) == 1 && bone->leader == RIG_NONE)
			scene_set_real(scene, bone->node,
			               bone->type == JOINT_SLIDER ? KEY_SLIDE : KEY_ANGLE,
			               bone->setting.value, err);
		else if (bone_freedoms(bone) > 1 &&
		         (turn.w != bone->given.w || turn.x != bone->given.x ||
		          turn.y != bone->given.y || turn.z != bone->given.z))
			scene_set_quat(scene, bone->node, turn, err);
	}
	return !error_failed(err);
}

void
rig_free(struct rig *rig)
{
	list_free(&rig->bones);
	list_free(&rig->goals);
	list_free(&rig->places);
}
