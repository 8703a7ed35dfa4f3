#include "anim/score.h"

#include <ctype.h>
#include <string.h>

#include "math/order.h"
#include "scene/pose.h"

/* A take, and when it takes over. */
struct cue {
	double start;
	size_t serial;       /* from 1; of two that start together, the later given wins */
	struct take *made;   /* or NULL for a track, which is */
	size_t offset, part; /* this key of the note at this offset */
};

static void
free_keys(struct channel *channel)
{
	for (size_t i = 0; i < channel->keys.count; i++)
		value_free(&channel->keys.items[i].value);
	list_free(&channel->keys);
}

static void
free_cue(struct cue *cue)
{
	if (cue->made)
		take_free(cue->made);
	free(cue->made);
}

static void
free_channel(struct channel *channel)
{
	free_keys(channel);
	for (size_t i = 0; i < channel->cues.count; i++)
		free_cue(&channel->cues.items[i]);
	list_free(&channel->cues);
	cursor_free(&channel->cursor);
	free(channel->label);
	free(channel->name);
	free(channel->user_key);
	free(channel);
}

/* The letter case of a key makes no difference, even in the user's own. */
static struct buffer
make_label(enum kind kind, const char *key, const char *name)
{
	struct buffer label = {0};

	while (*key)
		buffer_add_char(&label, (char)tolower((unsigned char)*key++));
	buffer_print(&label, " %d %s", kind, name);
	return label;
}

static struct channel *
find_channel(struct score *score, const struct value *value, struct error *err)
{
	const struct thing *target = score->motion.target;
	const char *key = schema_is_orientation(value->spec->key) ? "quat" : value_key_name(value);
	struct buffer label = make_label(target->kind, key, target->name);
	struct channel *channel = names_find(&score->by_label, buffer_text(&label));

	if (!channel && list_reserve(&score->channels, score->channels.count + 1, err) &&
	    (channel = memory_new(1, sizeof *channel, err))) {
		score->channels.items[score->channels.count++] = channel;
		channel->kind = target->kind;
		channel->spec = value->spec;
		channel->user_key = value->user_key ? memory_copy_text(value->user_key, err) : NULL;
		channel->name = memory_copy_text(target->name, err);
		channel->label = buffer_take(&label, err);
		if (channel->label)
			names_add(&score->by_label, channel->label, channel, err);
	}
	buffer_free(&label);
	return error_failed(err) ? NULL : channel;
}

static bool
add_cue(struct channel *channel, struct cue cue, struct error *err)
{
	cue.serial = ++channel->cue_total;
	channel->unsorted = true;
	if (list_push(&channel->cues, cue, err))
		return true;
	free_cue(&cue);
	return false;
}

/* Keeps the keys in order of time. */
static bool
add_key(struct channel *channel, const struct motion *motion, const struct value *value,
        struct error *err)
{
	const struct keyframe key = {
		.time = motion_time(motion, 0),
		.interp = (enum interp)thing_int(&motion->timing, KEY_INTERP),
		.order = value->spec->key == KEY_ROT
	                         ? euler_order_names[thing_int(motion->target, KEY_ORDER)]
	                         : NULL,
	};
	size_t place = channel->keys.count;

	if (!list_reserve(&channel->keys, place + 1, err))
		return false;
	struct keyframe *keys = channel->keys.items;
	while (place > 0 && keys[place - 1].time > key.time + CURVE_INSTANT)
		place--;
	if (place > 0 && keys[place - 1].time >= key.time - CURVE_INSTANT) {
		if (!value_equal(&keys[--place].value, value))
			error_warn(err, value->where,
			           "\"%.60s\" already has a key of %s at this time; the later wins",
			           channel->name, value_key_name(value));
		value_free(&keys[place].value);
	} else {
		memmove(keys + place + 1, keys + place,
		        (channel->keys.count++ - place) * sizeof key);
	}
	keys[place] = key;
	return value_copy(&keys[place].value, value, err);
}

static void
extend(struct channel *channel, double end, struct location where)
{
	if (end > channel->end) {
		channel->end = end;
		channel->end_where = where;
	}
}

static bool
add_samples(struct score *score, size_t offset, struct error *err)
{
	const struct motion *motion = &score->motion;

	for (size_t i = 0; i < motion->moved.values.count; i++) {
		const struct value *value = &motion->moved.values.items[i];
		struct channel *channel = find_channel(score, value, err);
		const struct cue cue = {
			.start = motion_time(motion, 0), .offset = offset, .part = i};

		if (!channel ||
		    !(motion->timing.kind == KIND_TRACK ? add_cue(channel, cue, err)
		                                        : add_key(channel, motion, value, err)))
			return false;
		extend(channel, motion_time(motion, motion->samples - 1), value->where);
	}
	return true;
}

/* Adds what a path does to its node's position, or else to its rotation. */
static bool
add_path(struct score *score, enum key key, const struct scene *scene, struct error *err)
{
	const struct motion *path = &score->motion;
	const struct value moved = {.spec = schema_key(KIND_NODE, key)};
	struct channel *channel = find_channel(score, &moved, err);
	const struct cue cue = {.start = thing_real(&path->timing, KEY_START),
	                        .made = channel ? memory_new(1, sizeof *cue.made, err) : NULL};

	if (!cue.made || !add_cue(channel, cue, err) ||
	    !take_from_path(cue.made, path, key, scene, err))
		return error_locate(err, path->part.where);
	extend(channel, cue.start + cue.made->route->pace.duration, path->part.where);
	return true;
}

bool
score_add(struct score *score, struct note *note, struct scene *scene, struct error *err)
{
	const struct thing *timing = &score->motion.timing;
	const size_t offset = spool_size(&score->tracks.spool);

	if ((note->kind == KIND_TRACK && !notes_add_note(&score->tracks, note, err)) ||
	    !motion_parse(&score->motion, scene, note, false, err))
		return false;
	if (note->kind != KIND_PATH)
		return add_samples(score, offset, err);
	const bool faces = thing_int(timing, KEY_FACE) || thing_real(timing, KEY_BANK) != 0;
	if (faces)
		scene_pose(scene);
	return add_path(score, KEY_POS, scene, err) &&
	       (!faces || add_path(score, KEY_QUAT, scene, err));
}

/* If `order` has keys too, each `rot` is in the order that they give for its time. */
static bool
follow_order(const struct score *score, struct channel *channel, struct error *err)
{
	if (channel->keys.count == 0)
		return true;
	struct buffer label = make_label(channel->kind, "order", channel->name);
	const struct channel *orders = names_find(&score->by_label, buffer_text(&label));

	for (size_t i = 0, now = 0; orders && orders->keys.count && i < channel->keys.count; i++) {
		struct keyframe *key = &channel->keys.items[i];

		while (now + 1 < orders->keys.count &&
		       orders->keys.items[now + 1].time <= key->time + CURVE_INSTANT)
			now++;
		if (key->order)
			key->order =
				euler_order_names[(int)orders->keys.items[now].value.numbers[0]];
	}
	const bool made = buffer_check(&label, err);
	buffer_free(&label);
	return made;
}

static enum key
key_family(const struct keyframe *key)
{
	return take_is_rotation(key->value.spec) ? KEY_QUAT : key->value.spec->key;
}

/* Whether the span after this key is crossed in the same take as the one before it. */
static bool
carries_on(const struct keyframe *key)
{
	return (key[-1].interp == INTERP_STEADY) == (key->interp == INTERP_STEADY);
}

/*
 * Makes one take of each run of keys that can blend: nothing lies between `look` and `rot`. A run
 * of steady spans is a take too, and shares its first and last key with its neighbours.
 */
static bool
cue_keys(struct channel *channel, struct error *err)
{
	const struct keyframe *keys = channel->keys.items;

	for (size_t first = 0, last = 0; first < channel->keys.count; first = last) {
		bool blends;

		while ((blends = last + 1 < channel->keys.count &&
		                 key_family(&keys[last + 1]) == key_family(&keys[first])) &&
		       (last == first || carries_on(&keys[last])))
			last++;
		const struct cue cue = {.start = keys[first].time,
		                        .made = memory_new(1, sizeof *cue.made, err)};
		if (!cue.made || !add_cue(channel, cue, err) ||
		    !take_from_keys(cue.made, keys + first, last + 1 - first, err))
			return false;
		last += !blends;
	}
	free_keys(channel);
	return true;
}

bool
score_cue(struct score *score, struct error *err)
{
	for (size_t i = 0; i < score->channels.count && !error_failed(err); i++)
		follow_order(score, score->channels.items[i], err);
	for (size_t i = 0; i < score->channels.count && !error_failed(err); i++)
		cue_keys(score->channels.items[i], err);
	return !error_failed(err);
}

static int
soonest_last(const void *first, const void *second)
{
	const struct cue *a = first, *b = second;

	return order_then(ORDER(b->start, a->start), ORDER(b->serial, a->serial));
}

/* The last cue to have started, or before any has, the first. */
static struct cue *
cue_at(struct channel *channel, double time)
{
	struct cue *cues = channel->cues.items;
	size_t low = 0, high = channel->cues.count - 1;

	if (channel->unsorted)
		qsort(cues, channel->cues.count, sizeof *cues, soonest_last);
	channel->unsorted = false;
	time = fmax(time, cues[high].start) + CURVE_INSTANT;
	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (cues[middle].start <= time)
			high = middle;
		else
			low = middle + 1;
	}
	return &cues[low];
}

static bool
unpack(struct score *score, const struct cue *cue, struct cursor *cursor, const struct scene *scene,
       struct error *err)
{
	cursor_free(cursor);
	cursor->serial = cue->serial;
	score->note.next = cue->offset;
	return notes_read(&score->tracks, &score->note, err) &&
	       motion_parse(&score->motion, scene, &score->note, false, err) &&
	       take_from_track(&cursor->take, &score->motion, cue->part, err);
}

bool
score_apply(struct score *score, struct channel *channel, struct cursor *cursor, double time,
            struct scene *scene, struct error *err)
{
	struct thing *thing = scene_find(scene, channel->name);

	if (!thing || thing->kind != channel->kind)
		return true;
	const struct cue *cue = cue_at(channel, time);
	if (cue->made)
		return take_apply(cue->made, time, scene, thing, err);
	return (cursor->serial == cue->serial || unpack(score, cue, cursor, scene, err)) &&
	       take_apply(&cursor->take, time, scene, thing, err);
}

void
score_forget(struct channel *channel, double time)
{
	struct cue *playing = cue_at(channel, time);

	while (&channel->cues.items[channel->cues.count - 1] != playing)
		free_cue(&channel->cues.items[--channel->cues.count]);
	playing->start = -INFINITY;
}

void
cursor_free(struct cursor *cursor)
{
	take_free(&cursor->take);
	cursor->serial = 0;
}

void
score_free(struct score *score)
{
	for (size_t i = 0; i < score->channels.count; i++)
		free_channel(score->channels.items[i]);
	list_free(&score->channels);
	names_free(&score->by_label);
	notes_free(&score->tracks);
	note_free(&score->note);
	motion_free(&score->motion);
}
