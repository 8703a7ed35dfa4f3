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

static void
warn_of_solvers(const struct scene *scene, const struct error *err)
{
	for (size_t i = 0; i < scene->things.count; i++) {
		const struct thing *thing = scene->things.items[i];

		if (thing_awaits_solver(thing)) {
			error_warn(
				err, thing->where,
				"\"%.60s\" may move differently after --scale; simulate it first",
				thing->name);
			return;
		}
	}
}

static char *
declare_hanger(struct conversion conversion, struct scene *scene, struct error *err)
{
	const double unit = thing_real(&scene->world, KEY_UNIT) / conversion.scale;
	struct thing *hanger = scene_declare_unique(scene, KIND_NODE, CONVERSION_NODE, err);

	if (conversion.scale != 1)
		warn_of_solvers(scene, err);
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
	}
	return top ? scene_settle(scene, err) : !error_failed(err);
}

/* A length that is measured in the world, whatever its node hangs from. */
struct distance {
	struct value *value;
	double given;
};

/* The scene gets its own numbers back, or it could not tell when the input changes one. */
bool
conversion_write(struct conversion conversion, struct scene_writer *writer, struct scene *scene,
                 struct error *err)
{
	LIST(struct distance) distances = {0};

	for (size_t i = 0; conversion.scale != 1 && i < scene->things.count; i++)
		for (size_t j = 0; j < scene->things.items[i]->values.count; j++) {
			struct value *value = &scene->things.items[i]->values.items[j];
			const struct distance distance = {value, value->numbers[0]};

			if ((value->spec->key == KEY_FADE || value->spec->key == KEY_REACH) &&
			    list_push(&distances, distance, err))
				value->numbers[0] =
					fmin(distance.given * conversion.scale, SCHEMA_LARGEST);
		}
	const bool written = !error_failed(err) && scene_write(writer, scene, err);

	for (size_t i = 0; i < distances.count; i++)
		distances.items[i].value->numbers[0] = distances.items[i].given;
	list_free(&distances);
	return written;
}
