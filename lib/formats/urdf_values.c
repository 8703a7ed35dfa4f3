/* The attributes of a URDF file. */
#include <string.h>

#include "base/number.h"
#include "formats/urdf_parts.h"

#define BETWEEN " \t\n,"

const char *
urdf_require(const struct xml_element *element, const char *name, struct error *err)
{
	const char *value = xml_attribute(element, name);

	if (value && *value)
		return value;
	error_at(err, element->where, "<%.40s> needs a %s", xml_name(element), name);
	return NULL;
}

/* Limits such as 1e16 are a way to say that there is none, so they are only brought into range. */
bool
urdf_numbers(const struct xml_element *element, const char *name, double *numbers, size_t count,
             struct error *err)
{
	const char *text = xml_attribute(element, name), *at = text;

	if (!text || !text[strspn(text, BETWEEN)])
		return !error_failed(err);
	for (size_t i = 0; at && i < count; i++) {
		at = number_scan(at + strspn(at, BETWEEN), &numbers[i]);
		at = at && strchr(BETWEEN, *at) ? at : NULL;
		numbers[i] = clamp(numbers[i], -SCHEMA_LARGEST, SCHEMA_LARGEST);
	}
	return (at && !at[strspn(at, BETWEEN)]) ||
	       error_at(err, element->where,
	                "the %s of <%.40s> must be %zu number%s, not \"%.60s\"", name,
	                xml_name(element), count, count == 1 ? "" : "s", text);
}

bool
urdf_place(struct scene *scene, struct thing *node, const struct xml_element *element,
           struct error *err)
{
	const struct xml_element *origin = xml_child(element, "origin");
	double place[3] = {0}, turns[3] = {0};

	if (!urdf_numbers(origin, "xyz", place, 3, err) ||
	    !urdf_numbers(origin, "rpy", turns, 3, err))
		return false;
	for (int i = 0; i < 3; i++)
		turns[i] = fmod(in_degrees(turns[i]), 360);
	if (vec3_length(vec3_load(place)) > 0)
		scene_set_numbers(scene, node, KEY_POS, place, err);
	if (vec3_length(vec3_load(turns)) > 0)
		scene_set_numbers(scene, node, KEY_ROT, turns, err);
	return !error_failed(err);
}
