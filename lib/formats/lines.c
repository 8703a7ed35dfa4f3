#include "formats/lines.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/words.h"
#include "scene/schema.h"

#define BLANKS " \t\f\v"

static void
trim(struct buffer *line)
{
	while (line->length > 0 && strchr(BLANKS, line->bytes[line->length - 1]))
		buffer_truncate(line, line->length - 1);
}

static bool
read_line(struct lines *lines, struct error *err)
{
	struct buffer *line = &lines->line;

	buffer_truncate(line, 0);
	if (!text_read_line(&lines->text, line, err))
		return false;
	for (trim(line);
	     lines->may_continue && line->length > 0 && line->bytes[line->length - 1] == '\\' &&
	     line->bytes[strspn(line->bytes, BLANKS)] != '#';
	     trim(line)) {
		line->bytes[line->length - 1] = ' ';
		text_read_line(&lines->text, line, err);
	}
	lines->rest = line->bytes + strspn(line->bytes, BLANKS);
	return !error_failed(err);
}

bool
lines_next(struct lines *lines, struct error *err)
{
	while (!error_failed(err) && read_line(lines, err))
		if (*lines->rest && *lines->rest != '#')
			return true;
	return false;
}

char *
lines_word(struct lines *lines)
{
	char *word = lines->rest + strspn(lines->rest, BLANKS);
	char *end = word + (*word == '#' ? 0 : strcspn(word, BLANKS));

	lines->rest = end + (*end && *end != '#');
	*end = '\0';
	return word;
}

char *
lines_rest(struct lines *lines)
{
	char *rest = lines->rest + strspn(lines->rest, BLANKS);

	lines->rest = strchr(rest, '\0');
	return rest;
}

bool
lines_parse_number(char *word, double *number)
{
	const char *bare = word + strspn(word, "+-");
	char *comma = strchr(word, ',');

	if (comma && comma[1] && !strchr(word, '.'))
		*comma = '.';
	const char *end = number_scan(word, number);
	if (end && (!*end || strcmp(end, ",") == 0))
		return true;
	*number = NAN;
	return words_start(bare, "nan") || words_start(bare, "1.#") || words_equal(bare, "inf") ||
	       words_equal(bare, "infinity");
}

size_t
lines_numbers(struct lines *lines, double *numbers, size_t fewest, size_t most, struct error *err)
{
	size_t count = 0;
	double number;

	for (char *word; *(word = lines_word(lines));) {
		if (!lines_parse_number(word, &number))
			return error_at(err, lines->text.where,
			                "expected a number, not \"%.40s\"%s", word,
			                lines_doubt(lines));
		if (count < most)
			numbers[count++] = number;
	}
	if (count < fewest)
		return error_at(err, lines->text.where, "expected %zu numbers, but there are %zu%s",
		                fewest, count, lines_doubt(lines));
	return count;
}

bool
lines_check_place(const struct lines *lines, const double place[3], struct error *err)
{
	for (int axis = 0; axis < 3; axis++)
		if (!(fabs(place[axis]) <= SCHEMA_LARGEST))
			return error_at(err, lines->text.where, "a vertex cannot be at %g",
			                place[axis]);
	return true;
}

const char *
lines_doubt(const struct lines *lines)
{
	return lines->text.unterminated ? "; is the file cut off?" : "";
}

void
lines_free(struct lines *lines)
{
	buffer_free(&lines->line);
}
