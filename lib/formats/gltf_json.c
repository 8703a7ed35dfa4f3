#include "formats/gltf_json.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/words.h"
#include "scene/schema.h"

/* Whether a value is there to be used. One of the wrong type is an error. */
static bool
is_usable(struct gltf_value value, bool is_right, const char *wanted, struct error *err)
{
	return value.json && (is_right || error_set(err, "%s must be %s",
	                                            *value.path ? value.path : "the JSON", wanted));
}

struct gltf_value
gltf_get(struct gltf_value object, const char *key, struct error *err)
{
	struct gltf_value member = object;
	const size_t used = strlen(member.path);

	is_usable(object, json_is_object(object.json), "an object", err);
	member.json = json_object_get(object.json, key);
	if (json_is_null(member.json))
		member.json = NULL;
	snprintf(member.path + used, sizeof member.path - used, "%s%s", used ? "." : "", key);
	return member;
}

struct gltf_value
gltf_require(struct gltf_value object, const char *key, struct error *err)
{
	const struct gltf_value member = gltf_get(object, key, err);

	if (!member.json)
		error_set(err, "%s is missing", member.path);
	return member;
}

struct gltf_value
gltf_extension(struct gltf_value object, const char *name, struct error *err)
{
	return gltf_get(gltf_get(object, "extensions", err), name, err);
}

size_t
gltf_count(struct gltf_value array, struct error *err)
{
	is_usable(array, json_is_array(array.json), "an array", err);
	return error_failed(err) ? 0 : json_array_size(array.json);
}

struct gltf_value
gltf_at(struct gltf_value array, size_t index)
{
	struct gltf_value item = array;
	const size_t used = strlen(item.path);

	item.json = json_array_get(array.json, index);
	item.index = index;
	snprintf(item.path + used, sizeof item.path - used, "[%zu]", index);
	return item;
}

struct gltf_value
gltf_follow(struct gltf_value index, struct gltf_value table, struct error *err)
{
	const size_t place = gltf_size(index, 0, err), count = gltf_count(table, err);

	if (index.json && place >= count)
		error_set(err, "%s is %zu, but there are only %zu %s, counted from 0", index.path,
		          place, count, table.path);
	if (index.json && !error_failed(err))
		return gltf_at(table, place);
	index.json = NULL;
	return index;
}

double
gltf_real(struct gltf_value value, double fallback, struct error *err)
{
	const double number = json_number_value(value.json);
	const bool is_right = json_is_number(value.json) && fabs(number) <= SCHEMA_LARGEST;

	return is_usable(value, is_right, "a number no larger than 1e12", err) ? number : fallback;
}

size_t
gltf_size(struct gltf_value value, size_t fallback, struct error *err)
{
	const double number = json_number_value(value.json);
	const bool is_right = json_is_number(value.json) && number >= 0 && number <= UINT32_MAX &&
	                      number == floor(number);

	return is_usable(value, is_right, "a whole number from 0 to 4294967295", err)
	               ? (size_t)number
	               : fallback;
}

const char *
gltf_text(struct gltf_value value, const char *fallback, struct error *err)
{
	return is_usable(value, json_is_string(value.json), "a string", err)
	               ? json_string_value(value.json)
	               : fallback;
}

bool
gltf_reals(struct gltf_value array, double *numbers, size_t count, struct error *err)
{
	if (!array.json)
		return false;
	if (gltf_count(array, err) != count)
		return error_set(err, "%s must hold %zu numbers", array.path, count);
	for (size_t i = 0; i < count; i++)
		numbers[i] = gltf_real(gltf_at(array, i), 0, err);
	return !error_failed(err);
}

int
gltf_word(struct gltf_value value, const char *const *words, struct error *err)
{
	const int place = words_find(words, gltf_text(value, words[0], err));
	char choices[WORDS_LENGTH];

	return is_usable(value, place >= 0, words_join(choices, words), err) ? place : 0;
}
