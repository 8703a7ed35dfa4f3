/* The shorthands for scene_set. */
#include <string.h>

#include "scene/name_list.h"
#include "scene/scene.h"

bool
scene_set_copy(struct scene *scene, struct thing *thing, const struct value *value,
               struct error *err)
{
	struct value copy;

	return !error_failed(err) && value_copy(&copy, value, err) &&
	       scene_set(scene, thing, &copy, err);
}

bool
scene_set_numbers(struct scene *scene, struct thing *thing, enum key key, const double *numbers,
                  struct error *err)
{
	if (error_failed(err))
		return false;
	struct value value = {.spec = schema_key(thing->kind, key)};
	memcpy(value.numbers, numbers, schema_width(value.spec->type) * sizeof *numbers);
	return scene_set(scene, thing, &value, err);
}

bool
scene_set_real(struct scene *scene, struct thing *thing, enum key key, double number,
               struct error *err)
{
	return scene_set_numbers(scene, thing, key, (const double[]){number, number, number}, err);
}

bool
scene_set_vector(struct scene *scene, struct thing *thing, enum key key, struct vec3 vector,
                 struct error *err)
{
	return scene_set_numbers(scene, thing, key, (const double[]){vector.x, vector.y, vector.z},
	                         err);
}

bool
scene_set_quat(struct scene *scene, struct thing *thing, struct quat rotation, struct error *err)
{
	double numbers[4];

	quat_store(numbers, rotation);
	return scene_set_numbers(scene, thing, KEY_QUAT, numbers, err);
}

bool
scene_set_rate(struct scene *scene, struct rate rate, struct error *err)
{
	return scene_set_numbers(scene, &scene->clip, KEY_FPS,
	                         (const double[]){(double)rate.frames, (double)rate.seconds}, err);
}

bool
scene_set_target(struct scene *scene, struct thing *thing, enum key key, const struct thing *target,
                 struct error *err)
{
	if (error_failed(err))
		return false;
	struct value value = {.spec = schema_key(thing->kind, key),
	                      .text = memory_copy_text(target->name, err)};
	return value.text && scene_set(scene, thing, &value, err);
}

bool
scene_set_targets(struct scene *scene, struct thing *thing, enum key key,
                  const struct thing *const *targets, size_t count, struct error *err)
{
	struct buffer list = {0};

	if (error_failed(err))
		return false;
	for (size_t i = 0; i < count; i++)
		name_list_add(&list, targets[i]->name);
	struct value value = {.spec = schema_key(thing->kind, key),
	                      .text = buffer_take(&list, err)};
	return value.text && scene_set(scene, thing, &value, err);
}

bool
scene_set_array(struct scene *scene, struct thing *thing, enum key key, struct array *array,
                struct error *err)
{
	if (error_failed(err)) {
		array_free(array);
		return false;
	}
	struct value value = {.spec = schema_key(thing->kind, key), .array = *array};
	*array = (struct array){0};
	return scene_set(scene, thing, &value, err);
}

bool
scene_set_reals(struct scene *scene, struct thing *thing, enum key key, const float *items,
                size_t count, struct error *err)
{
	struct array array;

	if (array_create(&array, ARRAY_REALS, count, err) && count > 0)
		memcpy(array.reals, items, count * sizeof *items);
	return scene_set_array(scene, thing, key, &array, err);
}

bool
scene_set_indices(struct scene *scene, struct thing *thing, enum key key, const uint32_t *items,
                  size_t count, struct error *err)
{
	struct array array;

	if (array_create(&array, ARRAY_INDICES, count, err) && count > 0)
		memcpy(array.indices, items, count * sizeof *items);
	return scene_set_array(scene, thing, key, &array, err);
}

bool
scene_set_bytes(struct scene *scene, struct thing *thing, enum key key, const void *bytes,
                size_t count, struct error *err)
{
	struct array array;

	array_from_bytes(&array, bytes, count, err);
	return scene_set_array(scene, thing, key, &array, err);
}
