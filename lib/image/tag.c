#include "image/tag.h"

#include <stdio.h>
#include <string.h>

#include "base/limits.h"
#include "base/number.h"
#include "base/words.h"
#include "stream/record.h"

#define TAG_KIND "pegbar"

struct image_tag
image_tag_unknown(void)
{
	return (struct image_tag){.frame = TAG_UNKNOWN, .left = TAG_UNKNOWN};
}

static bool
parse_count(struct field field, long *count, struct error *err)
{
	return (number_parse_integer(field.value, count) && *count >= 0 && *count < LIMIT_FRAMES) ||
	       error_set(err, "%s wants a whole number from 0 to %d, not \"%.40s\"", field.key,
	                 LIMIT_FRAMES - 1, field.value);
}

static bool
parse_name(struct field field, char *name, int room, struct error *err)
{
	return snprintf(name, (size_t)room, "%s", field.value) < room ||
	       error_set(err, "%s is longer than %d bytes", field.key, room - 1);
}

static bool
parse_field(struct image_tag *tag, struct field field, struct buffer *others, struct error *err)
{
	if (words_equal(field.key, "frame"))
		return parse_count(field, &tag->frame, err);
	if (words_equal(field.key, "left"))
		return parse_count(field, &tag->left, err);
	if (words_equal(field.key, "fps"))
		return rate_parse(field.value, &tag->fps) ||
		       error_set(err, "fps wants %s, not \"%.40s\"", RATE_FORMS, field.value);
	if (words_equal(field.key, "space"))
		return parse_name(field, tag->space, sizeof tag->space, err);
	if (words_equal(field.key, "curve"))
		return parse_name(field, tag->curve, sizeof tag->curve, err);
	if (words_equal(field.key, "backdrop")) {
		tag->backdrop = strcmp(field.value, "1") == 0;
		return tag->backdrop || strcmp(field.value, "0") == 0 ||
		       error_set(err, "backdrop wants 0 or 1, not \"%.40s\"", field.value);
	}
	record_add_field(others, field.key, field.value);
	return buffer_check(others, err);
}

/* "pegbar fps=24" is a tag; "pegbar made this" is not. */
static bool
is_tag(const char *comment)
{
	comment += strspn(comment, " \t");
	if (!words_start(comment, TAG_KIND))
		return false;
	comment += strlen(TAG_KIND);
	const size_t gap = strspn(comment, " \t");
	return gap > 0 && comment[gap + strcspn(comment + gap, " \t=")] == '=';
}

bool
image_tag_parse(struct image_tag *tag, char *comment, struct error *err)
{
	struct record record = {0};
	struct buffer others = {0};

	if (!is_tag(comment))
		return true;
	*tag = image_tag_unknown();
	bool parsed = record_parse(&record, comment, err);
	for (size_t i = 0; parsed && i < record.fields.count; i++)
		parsed = parse_field(tag, record.fields.items[i], &others, err);
	parsed = parsed && parse_name((struct field){"the rest", buffer_text(&others)}, tag->others,
	                              sizeof tag->others, err);
	record_free(&record);
	buffer_free(&others);
	return parsed || error_prefix(err, NOWHERE, "in the tag, ");
}

static void
add_known_fields(struct buffer *line, const struct image_tag *tag)
{
	char rate[RATE_LENGTH];

	if (tag->frame != TAG_UNKNOWN)
		buffer_print(line, " frame=%ld", tag->frame);
	if (tag->left != TAG_UNKNOWN)
		buffer_print(line, " left=%ld", tag->left);
	if (rate_known(tag->fps))
		record_add_field(line, "fps", rate_format(rate, tag->fps));
	if (*tag->space)
		record_add_field(line, "space", tag->space);
	if (*tag->curve)
		record_add_field(line, "curve", tag->curve);
	if (tag->backdrop)
		record_add_field(line, "backdrop", "1");
}

bool
image_tag_format(char text[TAG_LENGTH], const struct image_tag *tag, struct error *err)
{
	struct buffer line = {0};

	record_begin(&line, TAG_KIND, NULL);
	add_known_fields(&line, tag);
	if (line.length + strlen(tag->others) < TAG_LENGTH)
		buffer_add_text(&line, tag->others);
	const bool fits = buffer_check(&line, err) &&
	                  parse_name((struct field){"the tag", line.bytes}, text, TAG_LENGTH, err);
	buffer_free(&line);
	return fits;
}
