/* The life of a doll: it is made, watched as it moves, and let go. */
#include "ragdoll/ragdoll.h"

#include "ragdoll/doll.h"
#include "scene/pose.h"
#include "scene/settle.h"

static bool
has_changed(const struct scene *scene, const struct thing *node, enum key key)
{
	const struct value *value = thing_find(node, key);

	return value && value->stamp == scene->tick;
}

static bool
check_positive(const struct thing *node, enum key key, struct error *err)
{
	return thing_real_or(node, key, 1) > 0 ||
	       error_at(err, node->where, "the %s of rag doll \"%.60s\" must be above 0",
	                schema_key(node->kind, key)->name, node->name);
}

/* Things may have been dropped since the last frame. */
static void
find_members(struct doll *doll, struct scene *scene)
{
	for (int i = 0; i < doll_size(doll); i++) {
		struct member *member = &doll->members[i];
		struct thing *node = scene_find(scene, doll->skeleton.bones.items[i].name);

		if (node != member->node || !node || node->born == scene->tick)
			*member = (struct member){.carrier = NO_BONE};
	}
	skeleton_read_pose(&doll->skeleton, scene, doll->pose);
}

/* A bone that is no body would otherwise go on with its clip. */
static void
take_hold(struct doll *doll, struct error *err)
{
	for (int i = 0; i < doll_size(doll); i++) {
		struct member *member = &doll->members[i];

		if (member->role != ROLE_NONE || member->carrier == NO_BONE || !member->is_inside)
			continue;
		const struct thing *node = member->node;
		const enum key keys[HELD_KEYS] = {KEY_POS,
		                                  thing_find(node, KEY_ROT) ? KEY_ROT : KEY_QUAT,
		                                  KEY_SCALE, KEY_ANGLE, KEY_SLIDE};

		for (int j = 0; j < HELD_KEYS; j++) {
			const struct value like = {.spec = schema_key(node->kind, keys[j])};

			if (like.spec)
				thing_copy_like(node, &like, &member->held[j], err);
		}
	}
}

static void
keep_hold(const struct doll *doll, struct scene *scene, struct error *err)
{
	for (int i = 0; i < doll_size(doll); i++) {
		const struct member *member = &doll->members[i];

		for (int j = 0; j < HELD_KEYS; j++) {
			const struct key_spec *spec = member->held[j].spec;

			if (spec && (has_changed(scene, member->node, spec->key) ||
			             (schema_is_orientation(spec->key) &&
			              (has_changed(scene, member->node, KEY_ROT) ||
			               has_changed(scene, member->node, KEY_QUAT)))))
				scene_set_copy(scene, member->node, &member->held[j], err);
		}
	}
}

/* Gives every body the motion that it has when the whole is thrown as the doll's node says. */
static void
throw_bodies(const struct doll *doll, struct scene *scene, const struct thing *node,
             struct error *err)
{
	const struct pose *above = pose_above(node);
	const struct vec3 velocity = affine_vector(&above->world, thing_vector(node, KEY_VELOCITY));
	const struct vec3 spin = quat_rotate(above->turn, thing_vector(node, KEY_SPIN));
	const struct member *first = NULL;

	for (int i = 0; i < doll_size(doll); i++) {
		const struct member *member = &doll->members[i];
		struct affine inverse;

		if (member->role == ROLE_NONE)
			continue;
		first = first ? first : member;
		above = pose_above(member->node);
		if (member->node == node || !affine_invert(&above->world, &inverse))
			continue;
		const struct vec3 swept = vec3_cross(spin, vec3_sub(member->centre, first->centre));

		scene_set_vector(scene, member->node, KEY_VELOCITY,
		                 affine_vector(&inverse, vec3_step(velocity, swept, radians(1))),
		                 err);
		scene_set_vector(scene, member->node, KEY_SPIN,
		                 quat_rotate(quat_inverse(above->turn), spin), err);
	}
}

static bool
fit(struct doll *doll, struct scene *scene, const struct thing *node, struct error *err)
{
	if (!doll_pad(doll, scene, err) ||
	    !doll_weigh(doll, scene, thing_real(node, KEY_DENSITY), err))
		return false;
	take_hold(doll, err);
	return !thing_int(node, KEY_DYNAMIC) || doll_limit(doll, scene, err);
}

static void
tell_bodies(struct doll *doll, struct scene *scene, bool is_limp, struct error *err)
{
	doll->is_limp = is_limp;
	for (int i = 0; i < doll_size(doll); i++) {
		const struct member *member = &doll->members[i];

		if (member->role != ROLE_NONE)
			scene_set_real(scene, member->node, KEY_DYNAMIC, is_limp, err);
		if (member->is_loose)
			scene_set_real(scene, member->node, KEY_LOOSE, 1, err);
	}
}

static bool
start(struct doll *doll, struct scene *scene, struct thing *node, struct error *err)
{
	if (!check_positive(node, KEY_MASS, err) || !check_positive(node, KEY_DENSITY, err) ||
	    !doll_open(doll, scene, node, err))
		return false;
	const int bone = doll_bone_over(doll, node);
	const bool is_body = bone != NO_BONE && doll->members[bone].node == node &&
	                     doll->members[bone].role != ROLE_NONE;

	doll->mass = thing_real_or(node, KEY_MASS, 0);
	if (!fit(doll, scene, node, err))
		return false;
	tell_bodies(doll, scene, thing_int(node, KEY_DYNAMIC), err);
	if (thing_find(node, KEY_VELOCITY) || thing_find(node, KEY_SPIN))
		throw_bodies(doll, scene, node, err);

	/* Either way no later pass makes it again. One that is no body is kept from the solver. */
	return is_body ? scene_set_real(scene, node, KEY_RAGDOLL, 0, err)
	               : scene_set_real(scene, node, KEY_SIMULATED, 1, err);
}

/* The declared pose of a clip may be no pose at all, with every bone along one axis. */
static bool
carry_on(struct doll *doll, struct scene *scene, const struct thing *node, struct error *err)
{
	const bool is_first = scene->tick == TICK_FIRST_FRAME;
	const bool is_limp = thing_int(node, KEY_DYNAMIC), was_limp = doll->is_limp && !is_first;
	const bool is_reweighed =
		has_changed(scene, node, KEY_MASS) || has_changed(scene, node, KEY_DENSITY);

	if (!check_positive(node, KEY_MASS, err) || !check_positive(node, KEY_DENSITY, err))
		return false;
	if (has_changed(scene, node, KEY_MASS))
		doll->mass = thing_real(node, KEY_MASS);
	find_members(doll, scene);
	if (!was_limp && skeleton_watch(&doll->skeleton, scene, err) && is_first)
		skeleton_forget_opening(&doll->skeleton, 1);
	if (is_first || (is_limp && !was_limp))
		fit(doll, scene, node, err);
	else if (is_reweighed)
		doll_weigh(doll, scene, thing_real(node, KEY_DENSITY), err);
	if (is_limp && was_limp)
		keep_hold(doll, scene, err);
	if (has_changed(scene, node, KEY_VELOCITY) || has_changed(scene, node, KEY_SPIN) ||
	    (is_first && (thing_find(node, KEY_VELOCITY) || thing_find(node, KEY_SPIN))))
		throw_bodies(doll, scene, node, err);
	tell_bodies(doll, scene, is_limp, err);
	return !error_failed(err);
}

static bool
is_made(const struct ragdolls *ragdolls, const struct thing *node)
{
	for (size_t i = 0; i < ragdolls->made.count; i++)
		if (ragdolls->made.items[i]->id == node->id)
			return true;
	return false;
}

static void
destroy(struct doll *doll)
{
	if (doll)
		doll_free(doll);
	free(doll);
}

static bool
make_new(struct ragdolls *ragdolls, struct scene *scene, struct error *err)
{
	for (size_t i = 0; i < scene->nodes.count; i++) {
		struct thing *node = scene->nodes.items[i];

		if (node->stamp != scene->tick || !thing_int(node, KEY_RAGDOLL) ||
		    thing_int(node, KEY_SIMULATED) || is_made(ragdolls, node))
			continue;
		struct doll *doll = memory_new(1, sizeof *doll, err);

		if (!doll || !list_push(&ragdolls->made, doll, err)) {
			destroy(doll);
			return false;
		}
		scene_pose(scene);
		if (!start(doll, scene, node, err) || !scene_settle(scene, err))
			return false;
	}
	return true;
}

bool
ragdolls_apply(struct ragdolls *ragdolls, struct scene *scene, struct error *err)
{
	for (size_t i = ragdolls->made.count; i-- > 0;) {
		struct doll *doll = ragdolls->made.items[i];
		const struct thing *node = scene_find(scene, doll->name);

		if (!node || node->id != doll->id) {
			ragdolls->made.items[i] = ragdolls->made.items[--ragdolls->made.count];
			destroy(doll);
		} else if (!carry_on(doll, scene, node, err) || !scene_settle(scene, err)) {
			return false;
		}
	}
	return make_new(ragdolls, scene, err);
}

void
ragdolls_free(struct ragdolls *ragdolls)
{
	for (size_t i = 0; i < ragdolls->made.count; i++)
		destroy(ragdolls->made.items[i]);
	list_free(&ragdolls->made);
}
