#include "scene/reader.h"

#include "base/limits.h"
#include "base/number.h"
#include "stream/sniff.h"

/* Takes in a `frame N` record. */
static bool
arrive_at_frame(struct reader_stream *stream, struct error *err)
{
	const struct record *record = &stream->source.record;
	long number;

	if (!number_parse_integer(record->name, &number) || number < 0 || number >= LIMIT_FRAMES)
		return error_at(err, record->where,
		                "a frame's number must be from 0 to %d, not \"%.60s\"",
		                LIMIT_FRAMES - 1, record->name);
	if (number <= stream->frame)
		return error_at(err, record->where,
		                "frame %ld comes after frame %ld; numbers must rise", number,
		                stream->frame);
	stream->state = STREAM_AT_FRAME;
	stream->frame = number;
	stream->keys.kind = KIND_FRAME;
	thing_clear(&stream->keys);
	return thing_parse(&stream->keys, record, &(struct value_options){0}, err);
}

/* Hands the keys of the stream's `frame` record to the scene. */
static bool
take_frame_keys(struct scene *scene, struct reader_stream *stream, struct error *err)
{
	scene->cut |= thing_int(&stream->keys, KEY_CUT);
	scene_unset(&stream->keys, KEY_CUT);
	for (size_t i = 0; i < stream->keys.values.count; i++)
		if (!scene_set(scene, &scene->frame_keys, &stream->keys.values.items[i], err))
			return false;
	return true;
}

/* Reads up to the next `frame` record, or the end. Only the first time may declarations come. */
static bool
seek_frame(struct scene_reader *reader, struct reader_stream *stream, struct error *err)
{
	struct source *source = &stream->source;

	while (source_next(source, err)) {
		if (source->kind == KIND_FRAME)
			return arrive_at_frame(stream, err);
		if (source->kind == KIND_END)
			return error_at(err, source->record.where, "\"end\" without a frame");
		if (stream->frame >= 0 && source->kind != KIND_USER)
			return error_at(err, source->record.where,
			                "%s stands between frames; put it before the first frame "
			                "or inside one",
			                schema_kinds[source->kind].name);
		if (!loader_apply(&reader->loader, source, err))
			return false;
	}
	stream->state = STREAM_ENDED;
	return !error_failed(err);
}

static bool
read_frame(struct scene_reader *reader, struct reader_stream *stream, struct error *err)
{
	struct source *source = &stream->source;
	const struct location start = source->record.where;

	stream->state = STREAM_BETWEEN_FRAMES;
	while (source_next(source, err) && source->kind != KIND_FRAME) {
		if (source->kind == KIND_END)
			return true;
		if (!loader_apply(&reader->loader, source, err))
			return false;
	}
	return error_at(err, start, "frame %ld has no \"end\"", stream->frame);
}

static bool
is_unsolved(const struct thing *thing)
{
	return thing->kind == KIND_GOAL && !thing_int(thing, KEY_SOLVED);
}

static bool
is_unsimulated(const struct thing *thing)
{
	return thing_is_dynamic(thing) || thing_awaits_solver(thing) ||
	       (thing->kind == KIND_JUMP && !thing_int(thing, KEY_SIMULATED));
}

static bool
has_new(const struct scene *scene, bool (*test)(const struct thing *))
{
	for (size_t i = scene->things.count;
	     i > 0 && scene->things.items[i - 1]->born == scene->tick; i--)
		if (test(scene->things.items[i - 1]))
			return true;
	return false;
}

static bool
finish_block(struct scene_reader *reader, struct error *err)
{
	if (!loader_finish(&reader->loader, err))
		return false;
	if (reader->warn_of_motion && notes_warn_of_motion(&reader->scene.notes, err))
		reader->warn_of_motion = false;
	if (reader->warn_of_goals && has_new(&reader->scene, is_unsolved)) {
		error_warn(err, NOWHERE,
		           "the scene has goals that were never solved; pipe it through ik first");
		reader->warn_of_goals = false;
	}
	if (reader->warn_of_bodies && has_new(&reader->scene, is_unsimulated)) {
		error_warn(err, NOWHERE,
		           "the scene has bodies, cloth or points that were never moved; pipe it "
		           "through simulate first");
		reader->warn_of_bodies = false;
	}
	return true;
}

static bool
open_source(struct source *source, const struct scene_reader_params *params, size_t operand,
            struct error *err)
{
	struct input input;

	if (operand > 0 || !params->opened)
		return sniff_open(&input, params->paths[operand], err) &&
		       source_open(source, &input, err);
	if (!params->opened_is_scene)
		return source_open(source, params->opened, err);
	source_open_scene(source, params->opened);
	return true;
}

/* Frames are merged by number, so every stream that has them must agree on the rate. */
static bool
read_declarations(struct scene_reader *reader, const struct scene_reader_params *params,
                  struct error *err)
{
	const struct thing *clip = &reader->scene.clip;
	struct rate fixed = {0};
	double longest = 0;

	for (size_t i = 0; i < reader->stream_count; i++) {
		struct reader_stream *stream = &reader->streams[i];

		stream->frame = -1;
		if (!open_source(&stream->source, params, i, err) ||
		    !seek_frame(reader, stream, err))
			return false;
		if (rate_known(fixed) && !rate_equal(fixed, scene_rate(&reader->scene)))
			return error_set(err,
			                 "%s: its rate differs from that of the frames before it; "
			                 "resample them with animate --fps",
			                 stream->source.input.name);
		if (stream->state != STREAM_AT_FRAME)
			continue;
		if (!reader->has_frames || stream->frame < reader->first_frame)
			reader->first_frame = stream->frame;
		reader->has_frames = true;
		longest = fmax(longest, thing_real_or(clip, KEY_FRAMES, 0));
		if (thing_find(clip, KEY_FPS))
			fixed = scene_rate(&reader->scene);
	}
	return longest == 0 ||
	       scene_set_real(&reader->scene, &reader->scene.clip, KEY_FRAMES, longest, err);
}

bool
scene_reader_open(struct scene_reader *reader, const struct scene_reader_params *params,
                  struct error *err)
{
	size_t count = 0;

	*reader = (struct scene_reader){
		.loader = {.scene = &reader->scene,
	                   .leave_packed = params->leave_packed && !params->plain,
	                   .plain = params->plain},
		.warn_of_motion = params->shows_poses,
		.warn_of_goals = params->shows_poses,
		.warn_of_bodies = params->shows_poses,
		.warn_of_hold = !params->holds_quietly,
	};
	scene_init(&reader->scene);
	while (params->paths[count])
		count++;
	reader->streams = memory_new(count, sizeof *reader->streams, err);
	reader->stream_count = reader->streams ? count : 0;
	return reader->streams && read_declarations(reader, params, err) &&
	       finish_block(reader, err);
}

long
scene_reader_first_frame(const struct scene_reader *reader)
{
	return reader->first_frame;
}

/* The lowest frame that any stream is at; -1 if all have ended, or on error. */
static long
earliest_frame(struct scene_reader *reader, struct error *err)
{
	long earliest = -1;

	for (size_t i = 0; i < reader->stream_count; i++) {
		struct reader_stream *stream = &reader->streams[i];

		if (stream->state == STREAM_BETWEEN_FRAMES && !seek_frame(reader, stream, err))
			return -1;
		if (stream->state == STREAM_AT_FRAME && (earliest < 0 || stream->frame < earliest))
			earliest = stream->frame;
	}
	return earliest;
}

/* `clip frames=` has been passed on as a promise, so a stream that ends early must keep it. */
static bool
holds_last_frame(struct scene_reader *reader, struct error *err)
{
	const long promised = scene_last_frame(&reader->scene) + 1, came = reader->scene.frame + 1;

	if (error_failed(err) || came >= promised)
		return false;
	if (reader->warn_of_hold)
		error_warn(
			err, thing_find(&reader->scene.clip, KEY_FRAMES)->where,
			"the clip has %ld frames, but the stream ends after %ld; holding the last",
			promised, came);
	reader->warn_of_hold = false;
	return true;
}

bool
scene_reader_next(struct scene_reader *reader, struct error *err)
{
	struct scene *scene = &reader->scene;
	const bool first = !reader->started;

	reader->started = true;
	if (error_failed(err) || !reader->has_frames)
		return first && !error_failed(err);
	const long earliest = earliest_frame(reader, err);
	if (earliest < 0 && !holds_last_frame(reader, err)) {
		loader_end(&reader->loader);
		return false;
	}

	scene_begin_frame(scene, first ? earliest : scene->frame + 1, false);
	for (size_t i = 0; i < reader->stream_count; i++) {
		struct reader_stream *stream = &reader->streams[i];

		if (stream->state != STREAM_AT_FRAME || stream->frame != scene->frame)
			continue;
		if (!take_frame_keys(scene, stream, err) || !read_frame(reader, stream, err))
			return false;
	}
	return finish_block(reader, err);
}

static bool
reads_a_pipe(const struct scene_reader *reader)
{
	for (size_t i = 0; i < reader->stream_count; i++)
		if (!reader->streams[i].source.input.is_file &&
		    reader->streams[i].state != STREAM_ENDED)
			return true;
	return false;
}

bool
scene_reader_next_within(struct scene_reader *reader, struct range range, struct error *err)
{
	if ((!reader->started || reader->scene.frame < range.last) &&
	    scene_reader_next(reader, err) && reader->scene.frame <= range.last) {
		reader->any_chosen |= range_has(range, reader->scene.frame);
		return true;
	}
	const bool ran_out = reader->scene.frame < range.last;
	while (reads_a_pipe(reader) && scene_reader_next(reader, err))
		continue;
	if (!reader->any_chosen)
		error_set(err, "-r selects no frame; the stream %s frame %ld",
		          ran_out ? "ends with" : "starts at",
		          ran_out ? reader->scene.frame : reader->first_frame);
	return false;
}

bool
scene_reader_finish(struct scene_reader *reader, struct error *err)
{
	while (scene_reader_next(reader, err))
		continue;
	return !error_failed(err);
}

void
scene_reader_close(struct scene_reader *reader)
{
	for (size_t i = 0; i < reader->stream_count; i++) {
		source_close(&reader->streams[i].source);
		thing_free(&reader->streams[i].keys);
	}
	free(reader->streams);
	scene_free(&reader->scene);
	loader_free(&reader->loader);
	*reader = (struct scene_reader){0};
}
