#include "formats/conversion.h"

#include "scene/settle.h"

static int
quarter_turns(struct conversion conversion, const struct scene *scene)
{
	return conversion.up == UP_UNKNOWN ? 0 : conversion.up - thing_int(&scene->world, KEY_UP);
}

struct quat
conversion_turn(struct conversion conversion, const struct scene *scene)
{
	return quat_about(vec3_axis(0), 90 * quarter_turns(conversion, scene));
}

static char *
declare_hanger(struct conversion conversion, struct scene *scene, struct error *err)
{
	const double unit = thing_real(&scene->world, KEY_UNIT) / conversion.scale;
	struct thing *hanger = scene_declare_unique(scene, KIND_NODE, CONVERSION_NODE, err);

	if (!value_numbers_legal(schema_key(KIND_WORLD, KEY_UNIT), &unit))
		error_set(err, "--scale would make the unit %g m, which is out of range", unit);
	scene_set_real(scene, hanger, KEY_SCALE, conversion.scale, err);
	scene_set_vector(scene, hanger, KEY_ROT, vec3(90 * quarter_turns(conversion, scene), 0, 0),
	                 err);
	scene_set_real(scene, &scene->world, KEY_UNIT, unit, err);
	if (conversion.up != UP_UNKNOWN)
		scene_set_real(scene, &scene->world, KEY_UP, conversion.up, err);
	return error_failed(err) ? NULL : memory_copy_text(hanger->name, err);
}

/* Such a length is measured in the world, whatever its node hangs from. */
static void
scale_distance(struct scene *scene, struct thing *thing, enum key key, double scale,
               struct error *err)
{
	const struct value *value = thing_find(thing, key);

	if (value && value->stamp == scene->tick)
		scene_set_real(scene, thing, key, fmin(value->numbers[0] * scale, SCHEMA_LARGEST),
		               err);
}

bool
conversion_apply(struct conversion conversion, struct scene *scene, char **hanger,
                 struct error *err)
{
	if (!*hanger && (conversion.scale != 1 || quarter_turns(conversion, scene) != 0))
		*hanger = declare_hanger(conversion, scene, err);
	const struct thing *top = *hanger ? scene_require(scene, *hanger, err) : NULL;

	for (size_t i = 0; top && i < scene->things.count; i++) {
		struct thing *thing = scene->things.items[i];

		if (thing_is_node(thing) && !thing->parent && thing != top)
			scene_set_target(scene, thing, KEY_PARENT, top, err);
		scale_distance(scene, thing, KEY_FADE, conversion.scale, err);
		scale_distance(scene, thing, KEY_REACH, conversion.scale, err);
	}
	return top ? scene_settle(scene, err) : !error_failed(err);
}
