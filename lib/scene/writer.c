#include "scene/writer.h"

#include <inttypes.h>

#include "base/limits.h"
#include "scene/suffix.h"

/* What arrays may take of a line, which leaves room for all else on it. */
enum { ARRAY_BYTES_IN_LINE = LIMIT_LINE_BYTES - (1 << 20), LONGEST_NUMBER = 16 };

static bool
end_line(struct scene_writer *writer, struct error *err)
{
	buffer_add_char(&writer->text, '\n');
	return output_send(&writer->series.output, &writer->text, err);
}

static bool
write_notes(struct scene_writer *writer, const struct notes *notes, struct error *err)
{
	for (writer->note.next = 0; !error_failed(err) && notes_read(notes, &writer->note, err);) {
		buffer_add(&writer->text, writer->note.line.bytes, writer->note.line.length);
		end_line(writer, err);
	}
	return !error_failed(err);
}

/* An array whose decimals might not fit a line is packed, whatever was asked. */
static bool
is_plain(const struct scene_writer *writer, const struct array *array)
{
	return writer->plain && array->count <= ARRAY_BYTES_IN_LINE / LONGEST_NUMBER;
}

static size_t
longest_text(const struct scene_writer *writer, const struct array *array)
{
	if (array->packed)
		return array->packed_length;
	return is_plain(writer, array) ? array->count * LONGEST_NUMBER : array->count * 16 / 3;
}

/* An array that is still text may be very long, so it goes out without another copy. */
static void
write_value(struct scene_writer *writer, const struct value *value, struct error *err)
{
	if (!value->array.packed) {
		value_format(value, is_plain(writer, &value->array), &writer->text);
		return;
	}
	record_add_key(&writer->text, value->spec->name);
	if (output_send(&writer->series.output, &writer->text, err))
		output_write(&writer->series.output, value->array.packed,
		             value->array.packed_length, err);
}

static bool
write_body(struct scene_writer *writer, const struct thing *node, struct error *err)
{
	record_begin(&writer->text, schema_kinds[KIND_BODY].name, node->name);
	for (size_t i = 0; i < node->values.count; i++)
		if (schema_is_of_body(node->values.items[i].spec))
			write_value(writer, &node->values.items[i], err);
	return end_line(writer, err);
}

/*
 * A declaration if the thing is newer than tick `since`, or else a `set` of its newer keys. Arrays
 * that would make the line too long go on in further `set` records.
 */
static bool
write_thing(struct scene_writer *writer, const struct thing *thing, uint64_t since,
            struct error *err)
{
	if (thing->stamp <= since || thing->dropped)
		return true;
	const bool is_new = since == 0 || thing->born > since;
	const bool has_body_line = is_new && thing_is_body(thing);

	record_begin(&writer->text, is_new ? schema_kinds[thing->kind].name : "set", thing->name);
	for (size_t i = 0, used = 0; i < thing->values.count; i++) {
		const struct value *value = &thing->values.items[i];
		const size_t length = longest_text(writer, &value->array);

		if (value->stamp <= since || (has_body_line && schema_is_of_body(value->spec)))
			continue;
		if (used > 0 && used + length > ARRAY_BYTES_IN_LINE) {
			end_line(writer, err);
			record_begin(&writer->text, "set", thing->name);
			used = 0;
		}
		used += length;
		write_value(writer, value, err);
	}
	return end_line(writer, err) && (!has_body_line || write_body(writer, thing, err));
}

/*
 * Gives a declaration its id. A file that starts late lacks what was dropped before, and counts it
 * instead; so does one that is made from such a file.
 */
static void
count_thing(struct scene_writer *writer, const struct scene *scene, const struct thing *thing,
            struct error *err)
{
	writer->last_id++;
	if (thing->id <= writer->last_id ||
	    !(writer->is_midway || scene->has_skipped || series_is_numbered(writer->series.path)))
		return;
	buffer_print(&writer->text, "skip count=%" PRIu64, thing->id - writer->last_id);
	end_line(writer, err);
	writer->last_id = thing->id;
}

static bool
write_things(struct scene_writer *writer, const struct scene *scene, uint64_t since,
             struct error *err)
{
	for (size_t i = 0; i < scene->dropped.count; i++) {
		if (scene->dropped.items[i]->born > since)
			continue;
		record_begin(&writer->text, "drop", scene->dropped.items[i]->name);
		end_line(writer, err);
	}
	for (size_t i = 0; i < scene->things.count && !error_failed(err); i++) {
		const struct thing *thing = scene->things.items[i];

		if (thing->born > since && !thing->dropped)
			count_thing(writer, scene, thing, err);
		write_thing(writer, thing, since, err);
	}
	return !error_failed(err);
}

/* All but the notes of this tick. */
static bool
write_state(struct scene_writer *writer, const struct scene *scene, bool has_clip,
            const struct notes *declared, struct error *err)
{
	writer->last_id = 0;
	buffer_print(&writer->text, "pegbar %d sealed=1\n", SCENE_FORMAT_VERSION);
	if (scene->world.values.count > 0)
		write_thing(writer, &scene->world, 0, err);
	if (scene->clip.values.count > 0 && has_clip)
		write_thing(writer, &scene->clip, 0, err);
	if (scene->tick != TICK_DECLARATIONS)
		write_notes(writer, declared, err);
	return write_things(writer, scene, 0, err);
}

static bool
write_declarations(struct scene_writer *writer, const struct scene *scene, struct error *err)
{
	return write_state(writer, scene, scene->tick == TICK_DECLARATIONS || writer->restarts,
	                   &writer->declared_notes, err) &&
	       write_notes(writer, &scene->notes, err);
}

static void
begin_frame(struct scene_writer *writer, const struct scene *scene)
{
	buffer_print(&writer->text, "frame %ld%s", scene->frame, scene->cut ? " cut=1" : "");
	for (size_t i = 0; i < scene->frame_keys.values.count; i++)
		value_format(&scene->frame_keys.values.items[i], writer->plain, &writer->text);
	buffer_add_char(&writer->text, '\n');
}

static bool
write_frame(struct scene_writer *writer, const struct scene *scene, struct error *err)
{
	begin_frame(writer, scene);
	write_things(writer, scene, writer->written, err);
	write_notes(writer, &scene->notes, err);
	buffer_add_text(&writer->text, "end\n");
	return !error_failed(err);
}

bool
scene_write(struct scene_writer *writer, const struct scene *scene, struct error *err)
{
	const bool numbered = series_is_numbered(writer->series.path);
	const bool again = writer->written == scene->tick;

	if (writer->written == 0 && !writer->ignores_suffix &&
	    !scene_check_suffix(writer->series.path, err))
		return false;

	/* Until the second call, a still cannot be told from the declarations of a clip. */
	if (numbered ? writer->written == 0 : again) {
		writer->written = scene->tick;
		return numbered ? notes_copy_users(&writer->declared_notes, &scene->notes, err)
		                : !error_failed(err);
	}
	if (error_failed(err) || !series_begin(&writer->series, scene->frame, err) ||
	    !(numbered || writer->written == 0 ? write_declarations(writer, scene, err)
	                                       : write_frame(writer, scene, err)))
		return false;
	if (numbered)
		buffer_add_text(&writer->text, "done\n");
	writer->written = scene->tick;
	return output_send(&writer->series.output, &writer->text, err) &&
	       series_end(&writer->series, err);
}

bool
scene_write_midway(struct scene_writer *writer, const struct scene *scene,
                   const struct notes *declared, struct error *err)
{
	writer->is_midway = true;
	if (!series_begin(&writer->series, scene->frame, err) ||
	    !write_state(writer, scene, true, declared, err))
		return false;
	begin_frame(writer, scene);
	write_notes(writer, &scene->notes, err);
	buffer_add_text(&writer->text, "end\n");
	writer->written = scene->tick;
	return output_send(&writer->series.output, &writer->text, err);
}

bool
scene_write_trailer(struct scene_writer *writer, const struct scene *scene, struct error *err)
{
	return writer->series.output.file ? write_notes(writer, &scene->trailer, err)
	                                  : !error_failed(err);
}

bool
scene_writer_close(struct scene_writer *writer, struct error *err)
{
	if (writer->series.output.file && !error_failed(err)) {
		buffer_add_text(&writer->text, "done\n");
		output_send(&writer->series.output, &writer->text, err);
	}
	buffer_free(&writer->text);
	note_free(&writer->note);
	notes_free(&writer->declared_notes);
	return series_close(&writer->series, err);
}
