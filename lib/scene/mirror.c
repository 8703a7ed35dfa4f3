#include "scene/mirror.h"

#include "scene/name_list.h"

static bool
add_prefix(struct value *value, const char *prefix, struct error *err)
{
	char *plain = value->text;

	if (!schema_is_link(value->spec->type) || !*plain)
		return true;
	value->text = (value->spec->type == VALUE_NODES ? name_list_scoped
	                                                : value_scoped_name)(prefix, plain, err);
	free(plain);
	return value->text != NULL;
}

bool
mirror_keys(struct scene *scene, struct thing *to, const struct thing *from, const char *prefix,
            uint64_t since, struct error *err)
{
	for (size_t i = 0; i < from->values.count && !error_failed(err); i++) {
		const struct value *value = &from->values.items[i];
		struct value copy;

		if (value->stamp <= since ||
		    (value->spec->key != KEY_USER &&
		     schema_key(to->kind, value->spec->key) != value->spec))
			continue;
		if (value_copy(&copy, value, err) && add_prefix(&copy, prefix, err))
			scene_set(scene, to, &copy, err);
		value_free(&copy);
	}
	return !error_failed(err);
}

static void
mirror_thing(const struct mirror *mirror, struct scene *copy, const struct thing *thing,
             struct error *err)
{
	const bool is_setting = thing->kind == KIND_CAMERA || thing->kind == KIND_LIGHT ||
	                        thing->kind == KIND_PLANE;
	char *name = value_scoped_name(mirror->prefix, thing->name, err);
	struct thing *twin = name ? scene_find(copy, name) : NULL;

	if (thing->dropped) {
		if (twin)
			scene_drop(copy, twin, err);
	} else {
		if (name && thing->born > mirror->tick)
			twin = scene_declare(
				copy, is_setting && mirror->shapes_only ? KIND_NODE : thing->kind,
				name, NOWHERE, err);
		if (twin && mirror_keys(copy, twin, thing, mirror->prefix, mirror->tick, err) &&
		    thing_is_node(thing) && !thing->parent)
			scene_set_target(copy, twin, KEY_PARENT, scene_find(copy, mirror->holder),
			                 err);
	}
	free(name);
}

bool
mirror_update(struct mirror *mirror, struct scene *copy, const struct scene *original,
              struct error *err)
{
	for (size_t i = 0; i < original->dropped.count && mirror->tick < original->tick; i++)
		mirror_thing(mirror, copy, original->dropped.items[i], err);
	for (size_t i = 0; i < original->things.count && !error_failed(err); i++)
		if (original->things.items[i]->stamp > mirror->tick)
			mirror_thing(mirror, copy, original->things.items[i], err);
	mirror->tick = original->tick;
	return !error_failed(err);
}
