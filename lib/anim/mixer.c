#include "anim/mixer.h"

struct mixer_slot {
	size_t index;
	struct value like; /* only its key counts, and it owns nothing */
	struct value rest; /* zeroed if the key has neither a value nor a default */
};

bool
mixer_open(struct mixer *mixer, const struct scene *scene, const struct thing *node,
           struct error *err)
{
	for (int i = 0; i < MIXER_POSES; i++)
		if (!puppet_copy(&mixer->poses[i], scene, node, err))
			return false;
	return true;
}

bool
mixer_claim(struct mixer *mixer, size_t index, const struct value *like, const struct scene *scene,
            struct error *err)
{
	const struct thing *real = scene_find(scene, mixer->poses[0].things.items[index]->name);
	struct mixer_slot slot = {.index = index, .like = *like};

	for (size_t i = 0; i < mixer->slots.count; i++)
		if (mixer->slots.items[i].index == index &&
		    value_replaces(&mixer->slots.items[i].like, like))
			return true;
	if (thing_copy_like(real, like, &slot.rest, err) && list_push(&mixer->slots, slot, err))
		return true;
	value_free(&slot.rest);
	return false;
}

bool
mixer_reset(const struct mixer *mixer, struct scene *pose, struct error *err)
{
	for (size_t i = 0; i < mixer->slots.count; i++) {
		const struct mixer_slot *slot = &mixer->slots.items[i];

		if (slot->rest.spec)
			scene_set_copy(pose, pose->things.items[slot->index], &slot->rest, err);
	}
	return !error_failed(err);
}

/* Changes a copy of one value. False if the two have nothing between them. */
static bool
mix_values(struct value *value, const struct value *goal, double share)
{
	if (value->spec != goal->spec || !take_blends(value->spec) || value->array.packed ||
	    goal->array.packed || value->array.count != goal->array.count)
		return false;
	for (size_t i = 0; i < schema_width(value->spec->type); i++)
		value->numbers[i] += (goal->numbers[i] - value->numbers[i]) * share;
	for (size_t i = 0; i < value->array.count; i++)
		value->array.reals[i] +=
			(goal->array.reals[i] - value->array.reals[i]) * (float)share;
	return value_numbers_legal(value->spec, value->numbers);
}

static bool
blend_slot(const struct mixer_slot *slot, struct scene *pose, const struct scene *other,
           double share, struct error *err)
{
	struct thing *thing = pose->things.items[slot->index];
	const struct thing *twin = other->things.items[slot->index];
	const struct value *start = thing_find_like(thing, &slot->like);
	const struct value *goal = thing_find_like(twin, &slot->like);
	struct value blend = {0};

	if (!goal)
		return true;
	if (start && take_is_rotation(start->spec) && take_is_rotation(goal->spec))
		return scene_set_quat(
			pose, thing, quat_slerp(thing_rotation(thing), thing_rotation(twin), share),
			err);
	if (start && value_copy(&blend, start, err) && mix_values(&blend, goal, share))
		return scene_set(pose, thing, &blend, err);
	value_free(&blend);
	return (start && share < 0.5) || scene_set_copy(pose, thing, goal, err);
}

bool
mixer_blend(const struct mixer *mixer, struct scene *pose, const struct scene *other, double share,
            struct error *err)
{
	for (size_t i = 0; i < mixer->slots.count && !error_failed(err); i++)
		blend_slot(&mixer->slots.items[i], pose, other, share, err);
	return !error_failed(err);
}

bool
mixer_publish(const struct mixer *mixer, const struct scene *pose, struct scene *scene,
              struct error *err)
{
	for (size_t i = 0; i < mixer->slots.count; i++) {
		const struct mixer_slot *slot = &mixer->slots.items[i];
		const struct thing *thing = pose->things.items[slot->index];
		const struct value *value = thing_find_like(thing, &slot->like);
		struct thing *real = scene_find(scene, thing->name);

		if (value && real && real->kind == thing->kind)
			scene_set_copy(scene, real, value, err);
	}
	return !error_failed(err);
}

void
mixer_free(struct mixer *mixer)
{
	for (int i = 0; i < MIXER_POSES; i++)
		scene_free(&mixer->poses[i]);
	for (size_t i = 0; i < mixer->slots.count; i++)
		value_free(&mixer->slots.items[i].rest);
	list_free(&mixer->slots);
}
