#include "scene/thing.h"

#include <string.h>

#include "scene/form.h"

const struct value *
thing_find(const struct thing *thing, enum key key)
{
	for (size_t i = 0; i < thing->values.count; i++)
		if (thing->values.items[i].spec->key == key)
			return &thing->values.items[i];
	return NULL;
}

const struct value *
thing_find_like(const struct thing *thing, const struct value *like)
{
	if (!like->user_key && !schema_is_orientation(like->spec->key))
		return thing_find(thing, like->spec->key);
	for (size_t i = 0; i < thing->values.count; i++)
		if (value_replaces(&thing->values.items[i], like))
			return &thing->values.items[i];
	return NULL;
}

bool
thing_copy_like(const struct thing *thing, const struct value *like, struct value *copy,
                struct error *err)
{
	const struct value *own = thing_find_like(thing, like);

	if (own)
		return value_copy(copy, own, err);
	*copy = (struct value){0};
	if (schema_width(like->spec->type) > 0 && !isnan(like->spec->fallback[0])) {
		copy->spec = like->spec;
		memcpy(copy->numbers, like->spec->fallback, sizeof copy->numbers);
	}
	return true;
}

const double *
thing_numbers(const struct thing *thing, enum key key)
{
	const struct value *value = thing_find(thing, key);

	return value ? value->numbers : schema_key(thing->kind, key)->fallback;
}

double
thing_real(const struct thing *thing, enum key key)
{
	return thing_numbers(thing, key)[0];
}

int
thing_int(const struct thing *thing, enum key key)
{
	return (int)thing_real(thing, key);
}

struct vec3
thing_vector(const struct thing *thing, enum key key)
{
	return vec3_load(thing_numbers(thing, key));
}

double
thing_real_or(const struct thing *thing, enum key key, double fallback)
{
	const struct value *value = thing_find(thing, key);

	return value ? value->numbers[0] : fallback;
}

struct vec3
thing_vector_or(const struct thing *thing, enum key key, struct vec3 fallback)
{
	const struct value *value = thing_find(thing, key);

	return value ? vec3_load(value->numbers) : fallback;
}

uint64_t
thing_stamp(const struct thing *thing, enum key key)
{
	const struct value *value = thing_find(thing, key);

	return value ? value->stamp : 0;
}

const struct array *
thing_array(const struct thing *thing, enum key key)
{
	static const struct array empty = {0};
	const struct value *value = thing_find(thing, key);

	return value ? &value->array : &empty;
}

const float *
thing_reals(const struct thing *thing, enum key key)
{
	const struct array *array = thing_array(thing, key);

	return array->count > 0 ? array->reals : NULL;
}

struct thing *
thing_target(const struct thing *thing, enum key key)
{
	const struct value *value = thing_find(thing, key);

	return value ? value->target : NULL;
}

struct thing *const *
thing_targets(const struct thing *thing, enum key key, size_t *count)
{
	const struct value *value = thing_find(thing, key);

	for (*count = 0; value && value->targets && value->targets[*count];)
		++*count;
	return value ? value->targets : NULL;
}

struct quat
thing_rotation(const struct thing *thing)
{
	const struct value *euler = thing_find(thing, KEY_ROT);

	if (euler)
		return quat_from_euler(euler->numbers,
		                       euler_order_names[thing_int(thing, KEY_ORDER)]);
	return quat_unit(quat_load(thing_numbers(thing, KEY_QUAT)));
}

enum light_type
thing_light_type(const struct thing *light)
{
	if (thing_find(light, KEY_TYPE))
		return (enum light_type)thing_int(light, KEY_TYPE);
	if (thing_find(light, KEY_TEXTURE))
		return LIGHT_SKY;
	if (thing_find(light, KEY_SIZE))
		return LIGHT_AREA;
	if (!thing_find(light, KEY_POS) && !thing_target(light, KEY_FOLLOW))
		return LIGHT_SUN;
	if (thing_target(light, KEY_WATCH))
		return LIGHT_SPOT;
	return thing_find(light, KEY_DIR) || thing_find(light, KEY_LOOK) ? LIGHT_SPOT : LIGHT_POINT;
}

bool
thing_accepts(const struct thing *thing, const struct value *value, struct error *err)
{
	for (size_t i = 0; i < thing->values.count; i++) {
		const struct value *other = &thing->values.items[i];

		if (value_same_key(other, value))
			return error_set(err, "%s is given twice", value_key_name(value));
		if (schema_is_orientation(other->spec->key) &&
		    schema_is_orientation(value->spec->key))
			return error_set(err, "give either %s or %s, not both", other->spec->name,
			                 value->spec->name);
	}
	return true;
}

bool
thing_parse(struct thing *thing, const struct record *record, const struct value_options *options,
            struct error *err)
{
	for (size_t i = 0; i < record->fields.count; i++) {
		const struct field *field = &record->fields.items[i];
		const struct key_spec *spec = schema_find_key(thing->kind, field->key, err);
		struct value value;

		if (!spec || !value_parse(&value, spec, field, options, err))
			return error_locate(err, record->where);
		value.where = record->where;
		if (!thing_accepts(thing, &value, err) || !list_push(&thing->values, value, err)) {
			value_free(&value);
			return error_locate(err, record->where);
		}
	}
	return true;
}

void
thing_backdate(struct thing *thing, const struct value *value, uint64_t stamp)
{
	thing->values.items[value - thing->values.items].stamp = stamp;
	thing->stamp = thing->born;
	for (size_t i = 0; i < thing->values.count; i++)
		thing->stamp = stamp_later(thing->stamp, thing->values.items[i].stamp);
}

void
thing_clear(struct thing *thing)
{
	while (thing->values.count > 0)
		value_free(&thing->values.items[--thing->values.count]);
}

void
thing_free(struct thing *thing)
{
	thing_clear(thing);
	list_free(&thing->values);
	free(thing->name);
	form_destroy(thing->form);
	thing->name = NULL;
	thing->form = NULL;
}

bool
thing_is_body(const struct thing *thing)
{
	for (size_t i = 0; i < thing->values.count; i++)
		if (schema_is_of_body(thing->values.items[i].spec))
			return true;
	return false;
}

bool
thing_is_dynamic(const struct thing *thing)
{
	return thing->kind != KIND_PLANE && thing_is_body(thing) && thing_int(thing, KEY_DYNAMIC) &&
	       !thing_int(thing, KEY_SIMULATED);
}

bool
thing_awaits_solver(const struct thing *thing)
{
	return schema_has_solver(thing->kind) && thing->kind != KIND_TEXELS &&
	       !thing_int(thing, KEY_SIMULATED);
}
