#include "image/tag_camera.h"

#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "base/words.h"
#include "stream/record.h"

/* The most bytes for a camera, which leaves enough for the frame, the rate and the colour space. */
enum { ROOM = 156, MOST_DIGITS = 9 };

/* No camera stands further out, or shows more. */
#define LARGEST 1e18

static const char *const keys[] = {"pos",    "quat", "projection", "fov",
                                   "height", "span", "shift",      "front"};

/* Text that is cut off at its size, while its length goes on counting. */
struct line {
	char text[TAG_LENGTH];
	size_t length;
};

static void
add_text(struct line *line, const char *text, size_t length)
{
	if (line->length + length < sizeof line->text)
		memcpy(line->text + line->length, text, length);
	line->length += length;
}

/* Large numbers get more digits, so that a camera far from the origin is placed as exactly. */
static void
add_numbers(struct line *line, const char *key, const double *numbers, int count, int digits)
{
	double largest = 0;

	for (int i = 0; i < count; i++)
		largest = fmax(largest, fabs(numbers[i]));
	add_text(line, key, strlen(key));
	for (int i = 0; i < count; i++) {
		const double number = fabs(numbers[i]) > 1e-14 * largest ? numbers[i] : 0;
		const int more = (int)clamp(log10(fabs(number) + 1) - 1, 0, 15 - MOST_DIGITS);
		char text[NUMBER_LENGTH];

		snprintf(text, sizeof text, "%s%.*g", i > 0 ? "," : "", digits + more, number);
		add_text(line, text, strlen(text));
	}
}

static struct line
spell(const struct camera *camera, int digits)
{
	const struct vec3 at = camera->position;
	const char *name = projection_names[camera->projection];
	struct line line = {0};
	double quat[4];

	quat_store(quat, quat_near(camera->rotation, QUAT_IDENTITY));
	add_numbers(&line, " pos=", (const double[]){at.x, at.y, at.z}, 3, digits);
	add_numbers(&line, " quat=", quat, 4, digits);
	if (camera->projection == PROJECTION_PERSPECTIVE) {
		add_numbers(&line, " fov=", &camera->fov, 1, digits);
	} else {
		add_text(&line, " projection=", strlen(" projection="));
		add_text(&line, name, strlen(name));
	}
	if (camera->projection == PROJECTION_ORTHOGRAPHIC)
		add_numbers(&line, " height=", &camera->height, 1, digits);
	if (!projection_is_panoramic(camera->projection)) {
		if (camera->shift[0] != 0 || camera->shift[1] != 0)
			add_numbers(&line, " shift=", camera->shift, 2, digits);
	} else if (camera->projection != PROJECTION_CUBE) {
		add_numbers(&line, " span=", &camera->span, 1, digits);
	}
	return line;
}

/* Of the ` key=value` that the text starts with. A quoted value may hold blanks. */
static size_t
field_length(const char *text)
{
	bool is_quoted = false;
	size_t length = 1;

	for (; text[length] && (is_quoted || text[length] != ' '); length++)
		if (text[length] == '"')
			is_quoted = !is_quoted;
		else if (is_quoted && text[length] == '\\' && text[length + 1])
			length++;
	return length;
}

static bool
is_of_camera(const char *field)
{
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (words_start(field + 1, keys[i]) && field[1 + strlen(keys[i])] == '=')
			return true;
	return false;
}

/* Puts the line before those fields that are not a camera's. */
static void
replace(struct image_tag *tag, struct line line)
{
	for (const char *field = tag->others; *field; field += field_length(field))
		if (!is_of_camera(field) && line.length + field_length(field) < sizeof line.text)
			add_text(&line, field, field_length(field));
	memcpy(tag->others, line.text, sizeof tag->others);
}

void
image_tag_set_camera(struct image_tag *tag, const struct camera *camera)
{
	struct line line = spell(camera, MOST_DIGITS);

	for (int digits = MOST_DIGITS - 1; line.length > ROOM && digits > 0; digits--)
		line = spell(camera, digits);
	replace(tag, line);
}

void
image_tag_drop_camera(struct image_tag *tag)
{
	replace(tag, (struct line){0});
}

/* Leaves the numbers alone if the key is absent. They must be above `low`, and at most `high`. */
static bool
read_numbers(const struct record *record, const char *key, double *numbers, int count, double low,
             double high, struct error *err)
{
	const char *value = record_find(record, key);

	if (value && number_parse_list(value, numbers, count) != count)
		return error_set(err, "%s wants %d number%s, not \"%.40s\"", key, count,
		                 count > 1 ? "s" : "", value);
	for (int i = 0; value && i < count; i++)
		if (!(numbers[i] > low && numbers[i] <= high))
			return error_set(err, "%s=%.40s is out of range", key, value);
	return true;
}

static bool
read_projection(const struct record *record, enum projection *projection, struct error *err)
{
	const char *name = record_find(record, "projection");

	if (!name)
		return true;
	const int place = words_find(projection_names, name);
	if (place < 0)
		return error_set(err, "there is no projection \"%.40s\"", name);
	*projection = (enum projection)place;
	return *projection != PROJECTION_ORTHOGRAPHIC || record_find(record, "height") ||
	       error_set(err, "an orthographic camera needs a height");
}

static bool
read_camera(const struct record *record, struct camera *camera, struct error *err)
{
	double position[3] = {0}, quat[4] = {1, 0, 0, 0};

	*camera = (struct camera){.fov = 40, .span = 360};
	const bool is_sound =
		read_projection(record, &camera->projection, err) &&
		read_numbers(record, "pos", position, 3, -LARGEST, LARGEST, err) &&
		read_numbers(record, "quat", quat, 4, -LARGEST, LARGEST, err) &&
		read_numbers(record, "fov", &camera->fov, 1, 1 / LARGEST, nextafter(180, 0), err) &&
		read_numbers(record, "height", &camera->height, 1, 1 / LARGEST, LARGEST, err) &&
		read_numbers(record, "span", &camera->span, 1, 1 / LARGEST, 360, err) &&
		read_numbers(record, "shift", camera->shift, 2, -LARGEST, LARGEST, err);
	camera->position = vec3_load(position);
	camera->rotation = quat_unit(quat_load(quat));
	return is_sound;
}

bool
image_tag_camera(const struct image_tag *tag, struct camera *camera, struct error *err)
{
	char text[TAG_LENGTH + sizeof "tag"];
	struct record record = {0};
	bool has_camera = false;

	for (const char *field = tag->others; *field; field += field_length(field))
		has_camera |= is_of_camera(field);
	if (!has_camera)
		return false;
	snprintf(text, sizeof text, "tag%s", tag->others);
	const bool is_sound = record_parse(&record, text, err) && read_camera(&record, camera, err);
	record_free(&record);
	return is_sound || error_prefix(err, NOWHERE, "in the tag, ");
}
