#include "scene/override.h"

void
overrides_expire(struct overrides *overrides, struct scene *scene)
{
	for (size_t i = 0; i < overrides->made.count; i++) {
		struct thing *thing = overrides->made.items[i].thing;
		const struct value *value =
			thing->dropped ? NULL
				       : thing_find_like(thing, &overrides->made.items[i].given);

		if (value)
			thing->values.items[value - thing->values.items].stamp = thing->stamp =
				scene->tick;
	}
	overrides->made.count = 0;
}

bool
overrides_set(struct overrides *overrides, struct scene *scene, struct thing *thing, enum key key,
              const double *numbers, struct error *err)
{
	const struct value like = {.spec = schema_key(thing->kind, key)};
	struct override made = {.thing = thing};

	return thing_copy_like(thing, &like, &made.given, err) &&
	       list_push(&overrides->made, made, err) &&
	       scene_set_numbers(scene, thing, key, numbers, err);
}

bool
overrides_lift(const struct overrides *overrides, struct scene *scene, struct error *err)
{
	for (size_t i = overrides->made.count; i-- > 0;) {
		struct override made = overrides->made.items[i];

		if (!scene_set(scene, made.thing, &made.given, err))
			return false;
	}
	return true;
}

void
overrides_free(struct overrides *overrides)
{
	list_free(&overrides->made);
}
