#include "scene/source.h"

#include <string.h>
#include <unistd.h>

#include "base/number.h"
#include "base/path.h"
#include "base/spool.h"
#include "base/words.h"
#include "stream/sniff.h"

#define CONVERTER "sceneconv"

/* The keys of a record that are options of the converter, but for the dashes. */
static const char *const options[] = {"--clip", "--parents", "--fps"};
enum { OPTION_COUNT = COUNT_OF(options) };

static const char *
option_value(const struct record *record, int option)
{
	return record ? record_find(record, options[option] + strlen("--")) : NULL;
}

/* Puts the converter's output in place of the input. A pipe is copied, having been peeked at. */
static bool
start_converter(struct source *source, enum model_format format, const struct record *record,
                struct error *err)
{
	struct input *input = &source->input;
	const char *name = input->name;
	const bool by_name = (input->is_file && !input->is_standard) || sniff_is_sequence(input);
	const int copy = by_name ? PROCESS_INHERIT : spool_copy_input(input, err);
	char *program = path_beside_program(CONVERTER, err);
	const char *argv[6 + 2 * OPTION_COUNT] = {program, "--from", model_format_names[format]},
				 **arg = argv + 3;
	int ends[2];

	for (int i = 0; i < OPTION_COUNT; i++)
		if (option_value(record, i)) {
			*arg++ = options[i];
			*arg++ = option_value(record, i);
		}
	*arg++ = "--";
	*arg = by_name ? name : "-";
	input_close(input);
	if (!error_failed(err) && process_pipe(ends, err)) {
		process_start(&source->converter, argv, copy, ends[1], err);
		close(ends[1]);
		input_adopt(input, ends[0], name, err);
	}
	if (copy >= 0)
		close(copy);
	free(program);
	return !error_failed(err);
}

/* Repeats the converter's warnings, and its error, as our own. */
static bool
finish_converter(struct source *source, struct error *err)
{
	static const char own[] = CONVERTER ": ", warning[] = CONVERTER ": warning: ";
	struct process_result result = process_wait(&source->converter);
	char *rest = NULL;
	char *line = result.log.bytes ? strtok_r(result.log.bytes, "\n", &rest) : NULL;

	for (; line; line = strtok_r(NULL, "\n", &rest)) {
		if (strncmp(line, warning, strlen(warning)) == 0)
			error_warn(err, NOWHERE, "%s", line + strlen(warning));
		else if (result.status != 0 && strncmp(line, own, strlen(own)) == 0)
			error_set(err, "%s", line + strlen(own));
	}
	buffer_free(&result.log);
	if (result.signal)
		return error_set(err, "%s: the importer crashed (%s)", source->input.name,
		                 strsignal(result.signal));
	return result.status == 0 || error_set(err, "%s: the importer failed with status %d",
	                                       source->input.name, result.status);
}

void
source_open_scene(struct source *source, struct input *input)
{
	*source = (struct source){.input = *input, .text.input = &source->input};
	*input = (struct input){0};
}

bool
source_open_for(struct source *source, struct input *input, const struct record *record,
                struct error *err)
{
	enum model_format format;

	source_open_scene(source, input);
	if (!sniff_model(&source->input, &format, err))
		return false;
	if (format != MODEL_SCENE)
		return start_converter(source, format, record, err);
	for (int i = 0; i < OPTION_COUNT; i++)
		if (option_value(record, i))
			return error_set(err, "%s: %s= is for a foreign model, and this is a scene",
			                 source->input.name, options[i] + strlen("--"));
	return true;
}

bool
source_open(struct source *source, struct input *input, struct error *err)
{
	return source_open_for(source, input, NULL, err);
}

static bool
cut_off(const struct source *source, struct error *err)
{
	return error_at(err, source->text.where,
	                "the stream is cut off here, without \"done\"; the program that wrote it "
	                "must have failed");
}

static bool
finish(struct source *source, struct error *err)
{
	if (error_failed(err) || (source->converter.pid && !finish_converter(source, err)))
		return false;
	if (source->sealed)
		return cut_off(source, err);
	return source->any_record ||
	       error_set(err, "%s: the input is empty; expected a scene", source->input.name);
}

/* Half a line would only give a misleading complaint, or pass for an empty scene. */
static bool
is_half_a_line(const struct source *source)
{
	const char *line = buffer_text(&source->line);

	if (!source->text.unterminated)
		return false;
	if (source->sealed)
		return !words_start(line + strspn(line, " \t"), "done");
	return !source->any_record && words_start("pegbar 1 sealed=", line);
}

/* Reads a line and its continuations. */
static bool
read_line(struct source *source, struct error *err)
{
	buffer_truncate(&source->line, 0);
	if (!text_read_line(&source->text, &source->line, err))
		return false;
	source->record.where = source->text.where;
	return record_join_lines(&source->line, &source->text, err) && !is_half_a_line(source);
}

static bool
check_shape(struct source *source, struct error *err)
{
	const struct record *record = &source->record;

	if (!schema_find_kind(record->kind, &source->kind, err))
		return error_locate(err, record->where);
	if (source->kind == KIND_USER)
		return true;
	const struct kind_spec *spec = &schema_kinds[source->kind];
	const bool numbered = source->kind == KIND_PEGBAR || source->kind == KIND_FRAME;
	if (spec->named && !record->name)
		return error_at(err, record->where, "%s needs a %s after it", spec->name,
		                numbered ? "number" : "name");
	if (spec->named && !*record->name)
		return error_at(err, record->where, "a name cannot be empty");
	if (!spec->named && record->name)
		return error_at(err, record->where,
		                "%s takes no name; expected key=value, not \"%.60s\"", spec->name,
		                record->name);
	return true;
}

/* `end` and `done` have no keys of their own, and nothing else looks at their fields. */
static bool
check_closer(const struct source *source, struct error *err)
{
	const struct record *record = &source->record;

	if (source->kind != KIND_END && source->kind != KIND_DONE)
		return true;
	for (size_t i = 0; i < record->fields.count; i++)
		if (!schema_find_key(source->kind, record->fields.items[i].key, err))
			return error_locate(err, record->where);
	return true;
}

static bool
read_header(struct source *source, struct error *err)
{
	const struct record *record = &source->record;
	struct thing header = {.kind = KIND_PEGBAR};
	long version;

	if (!number_parse_integer(record->name, &version) || version < 1)
		return error_at(err, record->where, "\"%.60s\" is not a format version",
		                record->name);
	if (version > SCENE_FORMAT_VERSION)
		return error_at(err, record->where,
		                "this is scene format %ld, but this release reads only up to %d",
		                version, SCENE_FORMAT_VERSION);
	const bool seals = thing_parse(&header, record, &(struct value_options){0}, err) &&
	                   thing_int(&header, KEY_SEALED);
	thing_free(&header);
	if (seals && source->sealed)
		return cut_off(source, err);
	source->sealed |= seals;
	source->was_sealed |= seals;
	return !error_failed(err);
}

bool
source_next(struct source *source, struct error *err)
{
	while (read_line(source, err) && record_parse(&source->record, source->line.bytes, err)) {
		if (!source->record.kind)
			continue;
		source->any_record = true;
		if (!check_shape(source, err) || !check_closer(source, err) ||
		    (source->kind == KIND_PEGBAR && !read_header(source, err)))
			return false;
		if (source->kind == KIND_DONE)
			source->sealed = false;
		else if (source->kind != KIND_PEGBAR)
			return true;
	}
	finish(source, err);
	return false;
}

void
source_close(struct source *source)
{
	process_stop(&source->converter);
	input_close(&source->input);
	buffer_free(&source->line);
	record_free(&source->record);
}
