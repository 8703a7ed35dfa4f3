#include "ik/reacher.h"

#include <stdio.h>

#include "math/noise.h"
#include "scene/pose.h"

static bool
is_own(const struct reacher *reacher, const struct thing *goal)
{
	for (size_t i = 0; i < reacher->own.count; i++)
		if (reacher->own.items[i] == goal->id)
			return true;
	return false;
}

bool
reacher_adopt(struct reacher *reacher, struct scene *scene, struct error *err)
{
	for (size_t i = 0; i < scene->things.count && !error_failed(err); i++) {
		struct thing *thing = scene->things.items[i];

		if (thing->kind == KIND_GOAL && !thing_int(thing, KEY_SOLVED) &&
		    (is_own(reacher, thing) || list_push(&reacher->own, thing->id, err)))
			scene_set_real(scene, thing, KEY_SOLVED, 1, err);
	}
	return !error_failed(err);
}

static bool
list_goals(struct reacher *reacher, const struct scene *scene, struct error *err)
{
	reacher->goals.count = 0;
	for (size_t i = 0; i < scene->things.count; i++) {
		const struct thing *thing = scene->things.items[i];

		if (thing->kind == KIND_GOAL && thing_int(thing, KEY_VISIBLE) &&
		    is_own(reacher, thing) && !list_push(&reacher->goals, thing, err))
			return false;
	}
	return true;
}

static bool
has_changed(const struct thing *node, enum key key, uint64_t tick)
{
	const struct value *value = thing_find(node, key);

	return value && value->stamp == tick;
}

/* The scene holds the last solution, but wherever upstream has just set something else. */
static bool
recall_given(struct reacher *reacher, struct bone *bone, uint64_t tick, struct error *err)
{
	const struct thing *node = bone->node;
	struct given_setting *given = reacher->givens.items;

	while (given && given < reacher->givens.items + reacher->givens.count &&
	       given->id != node->id)
		given++;
	if (!given || given == reacher->givens.items + reacher->givens.count)
		return list_push(&reacher->givens,
		                 ((struct given_setting){node->id, bone->setting}), err);
	if (has_changed(node, KEY_ANGLE, tick) || has_changed(node, KEY_SLIDE, tick))
		given->setting.value = bone->setting.value;
	if (has_changed(node, KEY_QUAT, tick) || has_changed(node, KEY_ROT, tick))
		given->setting.turn = bone->setting.turn;
	bone->setting = (struct setting){clamp(given->setting.value, bone->min, bone->max),
	                                 given->setting.turn};
	return true;
}

static void
tally(struct reacher *reacher, struct residual left, long frame)
{
	reacher->frame_count++;
	if (residual_is_met(left))
		return;
	reacher->miss_count++;
	if (left.metres + left.radians > reacher->worst.metres + reacher->worst.radians) {
		reacher->worst = left;
		reacher->worst_frame = frame;
	}
}

bool
reacher_apply(struct reacher *reacher, struct scene *scene, struct error *err)
{
	struct rig *rig = &reacher->rig;
	struct residual left;

	if (!reacher_adopt(reacher, scene, err) || !list_goals(reacher, scene, err))
		return false;
	if (reacher->goals.count == 0)
		return true;
	scene_pose(scene);
	if (!rig_build(rig, scene, reacher->goals.items, reacher->goals.count, err))
		return false;
	for (size_t i = 0; i < rig->bones.count && reacher->solver.roams; i++)
		if (rig->bones.items[i].type != JOINT_FIXED &&
		    !recall_given(reacher, &rig->bones.items[i], scene->tick, err))
			return false;
	if (!solver_run(&reacher->solver, rig, noise_seed(reacher->seed, 0), &left, err))
		return false;
	tally(reacher, left, scene->frame);
	return rig_store(rig, scene, err);
}

bool
reacher_report(const struct reacher *reacher, bool is_strict, struct error *err)
{
	char message[ERROR_LENGTH];

	if (error_failed(err) || reacher->miss_count == 0)
		return !error_failed(err);
	snprintf(message, sizeof message,
	         "a goal is out of reach in %ld of %ld frames; the worst is frame %ld, by %.3g m "
	         "and %.3g degrees",
	         reacher->miss_count, reacher->frame_count, reacher->worst_frame,
	         reacher->worst.metres, reacher->worst.radians / radians(1));
	if (is_strict)
		return error_set(err, "%s", message);
	error_warn(err, NOWHERE, "%s", message);
	return true;
}

void
reacher_free(struct reacher *reacher)
{
	solver_free(&reacher->solver);
	rig_free(&reacher->rig);
	list_free(&reacher->own);
	list_free(&reacher->goals);
	list_free(&reacher->givens);
}
