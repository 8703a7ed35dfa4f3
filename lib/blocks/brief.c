#include "base/number.h"
#include "base/text.h"
#include "base/words.h"
#include "blocks/brief_parts.h"
#include "stream/sniff.h"

/* The first three are in the order of enum block_kind. */
enum { LENGTH = BLOCK_PYRAMID + 1, PHOTO, EDGE, VERSION };

static const char *const kinds[] = {"box",   "wedge", "pyramid", "length",
                                    "photo", "edge",  "blocks",  NULL};

static void
offer_all(struct suggestion *suggestion, const char *const *words)
{
	while (words && *words)
		suggestion_offer(suggestion, *words++);
}

bool
brief_check_keys(const struct record *record, const char *const *keys, const char *const *more,
                 struct error *err)
{
	for (size_t i = 0; i < record->fields.count; i++) {
		const struct field *field = &record->fields.items[i];
		struct suggestion suggestion = {.word = field->key};

		if (record_find(record, field->key) != field->value)
			return error_set(err, "%.60s is given twice", field->key);
		if (words_find(keys, field->key) >= 0 || words_start(field->key, "x-") ||
		    (more && words_find(more, field->key) >= 0))
			continue;
		offer_all(&suggestion, keys);
		offer_all(&suggestion, more);
		return error_set(err, "unknown key \"%.60s\" on %s%s", field->key, record->kind,
		                 suggestion_text(&suggestion));
	}
	return true;
}

bool
brief_number(const struct record *record, const char *key, double low, double high, double *number,
             struct error *err)
{
	const char *value = record_find(record, key);

	return !value || (number_parse(value, number) && *number >= low && *number <= high) ||
	       error_set(err, "%s wants a number from %g to %g, not \"%.60s\"", key, low, high,
	                 value);
}

static bool
check_version(const struct record *record, struct error *err)
{
	long version;

	if (!number_parse_integer(record->name, &version) || version < 1)
		return error_set(err, "\"%.60s\" is not a format version", record->name);
	if (version > BRIEF_VERSION)
		return error_set(err,
		                 "this is blocks format %ld, but this release reads only up to %d",
		                 version, BRIEF_VERSION);
	return brief_check_keys(record, (const char *const[]){NULL}, NULL, err);
}

static bool
add_record(struct brief *brief, const struct record *record, struct error *err)
{
	const int kind = words_find(kinds, record->kind);
	struct suggestion suggestion = {.word = record->kind};

	if (words_start(record->kind, "x-"))
		return true;
	if (words_equal(record->kind, "pegbar"))
		return error_set(err,
		                 "this is a scene; solve reads blocks, as in pegbar-blocks(5)");
	if (kind < 0) {
		offer_all(&suggestion, kinds);
		return error_set(err, "unknown kind \"%.60s\"%s", record->kind,
		                 suggestion_text(&suggestion));
	}
	if (!record->name || !*record->name)
		return error_set(err, "%s needs a %s after it", kinds[kind],
		                 kind == VERSION ? "number" : "name");
	switch (kind) {
	case LENGTH:
		return brief_add_length(brief, record, err);
	case PHOTO:
		return brief_add_photo(brief, record, err);
	case EDGE:
		return brief_add_mark(brief, record, err);
	case VERSION:
		return check_version(record, err);
	default:
		return brief_add_block(brief, record, (enum block_kind)kind, err);
	}
}

static void
read_records(struct brief *brief, struct input *input, struct error *err)
{
	struct text_reader text = {.input = input};
	struct buffer line = {0};
	struct record record = {0};

	for (; text_read_line(&text, &line, err); buffer_truncate(&line, 0)) {
		record.where = text.where;
		if (!record_join_lines(&line, &text, err) ||
		    !record_parse(&record, line.bytes, err) ||
		    (record.kind && !add_record(brief, &record, err) &&
		     !error_locate(err, record.where)))
			break;
	}
	record_free(&record);
	buffer_free(&line);
}

static bool
check_whole(const struct brief *brief, struct error *err)
{
	const struct location where = {.file = brief->name};

	if (brief->blocks.count == 0)
		return error_at(err, where,
		                "it has no box, wedge or pyramid; see pegbar-blocks(5)");
	return brief->photos.count > 0 ||
	       error_at(err, where, "it has no photo; see pegbar-blocks(5)");
}

bool
brief_read(struct brief *brief, const char *const *paths, struct error *err)
{
	struct sum metre;

	brief_add_unknown(brief, "the scale", NULL, 0, &metre, err);
	for (; *paths && !error_failed(err); paths++) {
		struct input input = {0};
		enum model_format format;

		if (input_open(&input, *paths, err) && sniff_model(&input, &format, err))
			read_records(brief, &input, err);
		else if (input.name)
			error_prefix(err, NOWHERE, "solve reads a file of blocks, but ");
		brief->name = brief->name ? brief->name : input.name;
		input_close(&input);
	}
	return !error_failed(err) && check_whole(brief, err);
}

struct bounds
brief_bounds(const struct brief *brief, const double *unknowns)
{
	struct bounds box = BOUNDS_EMPTY;

	for (size_t i = 0; i < brief->blocks.count; i++)
		for (int corner = 0; corner < BLOCK_CORNERS; corner++)
			box = bounds_add(box,
			                 block_corner(&brief->blocks.items[i], corner, unknowns));
	return box;
}

void
brief_free(struct brief *brief)
{
	for (size_t i = 0; i < brief->unknowns.count; i++)
		free(brief->unknowns.items[i].name);
	for (size_t i = 0; i < brief->lengths.count; i++)
		free(brief->lengths.items[i].name);
	for (size_t i = 0; i < brief->blocks.count; i++)
		free(brief->blocks.items[i].name);
	for (size_t i = 0; i < brief->photos.count; i++) {
		free(brief->photos.items[i].name);
		array_free(&brief->photos.items[i].file);
	}
	for (size_t i = 0; i < brief->marks.count; i++)
		free(brief->marks.items[i].name);
	list_free(&brief->unknowns);
	list_free(&brief->lengths);
	list_free(&brief->blocks);
	list_free(&brief->photos);
	list_free(&brief->marks);
}
