#include "anim/resampler.h"

#include <string.h>

#include "anim/take.h"
#include "scene/settle.h"

/* Places this close, counted in frames, are the same. */
static const double slack = 1e-6;

static bool
copy_values(struct scene *scene, struct thing *to, const struct thing *from, uint64_t since,
            struct error *err)
{
	for (size_t i = 0; i < from->values.count; i++)
		if (from->values.items[i].stamp > since &&
		    !scene_set_copy(scene, to, &from->values.items[i], err))
			return false;
	return true;
}

/* The same thing in another scene, or NULL. A name alone may have been dropped and reused. */
static struct thing *
twin(const struct scene *scene, const struct thing *thing)
{
	struct thing *other = scene_find(scene, thing->name);

	return other && other->id == thing->id ? other : NULL;
}

/* Repeats in one scene what has happened in the other since a tick. */
static bool
mirror(struct scene *to, const struct scene *from, uint64_t since, struct error *err)
{
	to->has_skipped |= from->has_skipped;
	for (size_t i = 0; i < to->things.count; i++)
		if (!to->things.items[i]->dropped && !twin(from, to->things.items[i]) &&
		    !scene_drop(to, to->things.items[i], err))
			return false;
	for (size_t i = 0; i < from->things.count; i++) {
		const struct thing *thing = from->things.items[i];

		if (thing->dropped || thing->stamp <= since)
			continue;
		struct thing *copy = twin(to, thing);
		if (!copy)
			copy = scene_declare(to, thing->kind, thing->name, thing->where, err);
		if (!copy || !copy_values(to, copy, thing, since, err))
			return false;
		copy->id = thing->id;
	}
	return true;
}

static bool
append_notes(struct notes *to, const struct notes *from, bool with_motion, struct error *err)
{
	struct note note = {0};

	while (notes_read(from, &note, err) &&
	       ((note.kind != KIND_USER && !with_motion) || notes_add_note(to, &note, err)))
		continue;
	note_free(&note);
	return !error_failed(err);
}

/* Goes back to the declarations of the reader, which has not started. */
static bool
start_reading(struct resampler *resampler, struct scene_reader *reader, struct error *err)
{
	resampler->reader = reader;
	resampler->kept = reader->scene.tick;
	resampler->started = resampler->is_ahead = false;
	scene_free(&resampler->before);
	scene_init(&resampler->before);
	return mirror(&resampler->before, &reader->scene, 0, err);
}

static bool
rewind_frames(struct resampler *resampler, struct error *err)
{
	const bool plain = resampler->reader->loader.plain;

	scene_reader_close(&resampler->again);
	resampler->shown = 0;
	return replay_open(&resampler->replay, &resampler->again, plain, err) &&
	       start_reading(resampler, &resampler->again, err);
}

static bool
record_frames(struct resampler *resampler, struct error *err)
{
	struct scene_reader *reader = resampler->reader;

	while (replay_record(&resampler->replay, &reader->scene, err) &&
	       scene_reader_next(reader, err))
		continue;
	return replay_finish(&resampler->replay, &reader->scene, err) &&
	       rewind_frames(resampler, err);
}

bool
resampler_open(struct resampler *resampler, struct scene_reader *reader, struct rate rate,
               const struct edit *edit, struct error *err)
{
	struct scene *scene = &resampler->scene;
	const struct scene *source = &reader->scene;

	*resampler = (struct resampler){
		.edit = edit, .frame_keys.kind = KIND_FRAME, .shown = TICK_DECLARATIONS};
	scene_init(scene);
	return start_reading(resampler, reader, err) && mirror(scene, source, 0, err) &&
	       copy_values(scene, &scene->world, &source->world, 0, err) &&
	       copy_values(scene, &scene->clip, &source->clip, 0, err) &&
	       scene_set_rate(scene, rate, err) &&
	       append_notes(&scene->notes, &source->notes, true, err) && scene_settle(scene, err) &&
	       (edit->loops == 1 || record_frames(resampler, err));
}

static bool
was_dropped(const struct scene *scene, const char *name)
{
	for (size_t i = 0; i < scene->dropped.count; i++)
		if (strcmp(scene->dropped.items[i]->name, name) == 0)
			return true;
	return false;
}

/* Motion that waits for the next new frame must not outlive the thing that it moves. */
static bool
forget_dropped_motion(struct notes *notes, const struct scene *source, struct error *err)
{
	struct notes kept = {0};
	struct note note = {0}, parsed = {0};

	if (notes->motion_count == 0 || source->dropped.count == 0)
		return true;
	while (notes_read(notes, &note, err) && notes_read(notes, &parsed, err) &&
	       note_parse(&parsed, err))
		if ((note.kind == KIND_USER || !was_dropped(source, parsed.record.name)) &&
		    !notes_add_note(&kept, &note, err))
			break;
	note_free(&note);
	note_free(&parsed);
	notes_free(notes);
	*notes = kept;
	return !error_failed(err);
}

/* Makes the reader's frame the one before. */
static bool
pass_frame(struct resampler *resampler, struct error *err)
{
	const struct scene *source = &resampler->reader->scene;
	const uint64_t since = resampler->kept;

	scene_begin_frame(&resampler->before, source->frame, source->cut);
	resampler->cut |= source->cut;
	resampler->kept = source->tick;
	resampler->is_ahead = false;
	return mirror(&resampler->before, source, since, err) &&
	       copy_values(&resampler->before, &resampler->frame_keys, &source->frame_keys, 0,
	                   err) &&
	       forget_dropped_motion(&resampler->notes, source, err) &&
	       append_notes(&resampler->notes, &source->notes, resampler->lap == 0, err);
}

static bool
unpacked_copy(struct array *copy, const struct array *array, struct error *err)
{
	return array->packed ? array_parse(copy, array->type, array->packed, false, err)
	                     : array_copy(copy, array, err);
}

static bool
blend_arrays(struct array *blend, const struct array *from, const struct array *to, float share,
             struct error *err)
{
	struct array end = {0};

	if (unpacked_copy(blend, from, err) && unpacked_copy(&end, to, err))
		for (size_t i = 0; i < blend->count; i++)
			blend->reals[i] += (end.reals[i] - blend->reals[i]) * share;
	else
		array_free(blend);
	array_free(&end);
	return !error_failed(err);
}

static bool
is_aimed(const struct thing *thing)
{
	return thing_find(thing, KEY_LOOK) || thing_find(thing, KEY_DIR);
}

/* Moves one key of `thing` part of the way from its value in `before` to that in `after`. */
static bool
blend_value(struct scene *scene, struct thing *thing, const struct thing *before,
            const struct thing *after, const struct value *goal, double share, struct error *err)
{
	const enum key key = goal->spec->key;
	struct value blend = {.spec = goal->spec};

	if (take_is_rotation(goal->spec))
		return is_aimed(before) || scene_set_quat(scene, thing,
		                                          quat_slerp(thing_rotation(before),
		                                                     thing_rotation(after), share),
		                                          err);
	if (goal->spec->type == VALUE_REALS)
		return thing_array(before, key)->count != goal->array.count ||
		       (blend_arrays(&blend.array, thing_array(before, key), &goal->array,
		                     (float)share, err) &&
		        scene_set(scene, thing, &blend, err));

	const double *start = thing_numbers(before, key);
	for (size_t i = 0; i < schema_width(goal->spec->type); i++)
		blend.numbers[i] = start[i] + (goal->numbers[i] - start[i]) * share;
	return !value_numbers_legal(goal->spec, blend.numbers) ||
	       scene_set(scene, thing, &blend, err);
}

/* Numbers mean something else under a new parent, or on a new mesh. */
static bool
is_remade(const struct thing *thing)
{
	const struct value *parent = thing_find(thing, KEY_PARENT),
			   *faces = thing_find(thing, KEY_FACES);

	return (parent && parent->stamp == thing->stamp) || (faces && faces->stamp == thing->stamp);
}

static bool
blend_frame(struct resampler *resampler, double share, struct error *err)
{
	const struct scene *source = &resampler->reader->scene;

	for (size_t i = 0; i < source->things.count; i++) {
		const struct thing *after = source->things.items[i];

		if (after->stamp < source->tick || after->born == source->tick || is_remade(after))
			continue;
		const struct thing *before = twin(&resampler->before, after);
		struct thing *thing = twin(&resampler->scene, after);
		for (size_t j = 0; before && thing && j < after->values.count; j++) {
			const struct value *goal = &after->values.items[j];

			if (goal->stamp == source->tick && take_blends(goal->spec) &&
			    !blend_value(&resampler->scene, thing, before, after, goal, share, err))
				return false;
		}
	}
	return true;
}

/*
 * A new lap must undo keys that only the later frames of the last one gave. No record unsets a key,
 * so a thing with one that has no default is declared afresh.
 */
static bool
undo_later_keys(struct scene *scene, const struct scene *before, struct error *err)
{
	for (size_t i = 0; i < scene->things.count && !error_failed(err); i++) {
		struct thing *thing = scene->things.items[i];
		const struct thing *early = twin(before, thing);

		for (size_t j = 0; early && j < thing->values.count && !thing->dropped; j++) {
			struct value value;

			if (!thing_find_like(early, &thing->values.items[j]) &&
			    thing_copy_like(early, &thing->values.items[j], &value, err) &&
			    !(value.spec ? scene_set(scene, thing, &value, err)
			                 : scene_drop(scene, thing, err)))
				return false;
		}
	}
	return !error_failed(err);
}

/* Reads until this place, counted in the old frames, lies between `before` and the reader. */
static bool
seek(struct resampler *resampler, double place, struct error *err)
{
	while (!resampler->started || (double)resampler->before.frame < place - slack) {
		if (!resampler->is_ahead && !scene_reader_next(resampler->reader, err))
			break;
		resampler->is_ahead = true;
		if (resampler->started && (double)resampler->reader->scene.frame > place + slack)
			break;
		resampler->started = true;
		if (!pass_frame(resampler, err))
			break;
	}
	return !error_failed(err);
}

/* Starts a new frame that is a copy of `before`. */
static bool
show_before(struct resampler *resampler, long frame, bool is_new_lap, struct error *err)
{
	struct scene *scene = &resampler->scene;

	scene_begin_frame(scene, frame, resampler->cut);
	if ((is_new_lap && !undo_later_keys(scene, &resampler->before, err)) ||
	    !mirror(scene, &resampler->before, resampler->shown, err) ||
	    !copy_values(scene, &scene->frame_keys, &resampler->frame_keys, 0, err) ||
	    !append_notes(&scene->notes, &resampler->notes, true, err))
		return false;
	resampler->shown = resampler->before.tick;
	resampler->cut = false;
	thing_clear(&resampler->frame_keys);
	notes_clear(&resampler->notes);
	return true;
}

bool
resampler_make(struct resampler *resampler, long frame, bool hold, struct error *err)
{
	struct scene *scene = &resampler->scene;
	const struct scene *source = &resampler->reader->scene;
	const double played = rate_time(scene_rate(scene), frame) * resampler->edit->speed;
	const struct moment now = edit_moment(resampler->edit, played);
	const double place = now.time * rate_value(scene_rate(source));
	const bool is_new_lap = now.lap != resampler->lap;

	resampler->lap = now.lap;
	if ((is_new_lap && !rewind_frames(resampler, err)) || !seek(resampler, place, err))
		return false;
	const double share = place - (double)resampler->before.frame;
	const bool ran_out = (share > slack && !resampler->is_ahead) ||
	                     played > edit_length(resampler->edit) + CURVE_INSTANT;
	if (ran_out && !hold && scene->framed)
		return false;
	return show_before(resampler, frame, is_new_lap, err) &&
	       (!resampler->is_ahead || source->cut || blend_frame(resampler, share, err)) &&
	       scene_settle(scene, err);
}

bool
resampler_finish(struct resampler *resampler, struct error *err)
{
	struct notes *trailer = &resampler->scene.trailer;

	return scene_reader_finish(resampler->reader, err) &&
	       append_notes(trailer, &resampler->notes, false, err) &&
	       append_notes(trailer, &resampler->reader->scene.trailer, false, err);
}

void
resampler_close(struct resampler *resampler)
{
	scene_free(&resampler->scene);
	scene_free(&resampler->before);
	thing_free(&resampler->frame_keys);
	notes_free(&resampler->notes);
	scene_reader_close(&resampler->again);
	replay_free(&resampler->replay);
}
