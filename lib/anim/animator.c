#include "anim/animator.h"

#include <ctype.h>
#include <string.h>

#include "scene/settle.h"

/* A take that is still to come. Only the playing one is unpacked, so memory stays flat. */
struct cue {
	double start;
	size_t serial;       /* of two that start together, the later given wins */
	struct take *keyed;  /* or NULL for a track, which is */
	size_t offset, part; /* this key of the note at this offset */
};

struct channel {
	char *label, *name;
	enum kind kind;
	LIST(struct keyframe) keys; /* of the tick being absorbed */
	LIST(struct cue) cues;      /* the soonest last */
	size_t cue_total;
	bool unsorted;
	struct take playing;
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
	if (cue->keyed)
		take_free(cue->keyed);
	free(cue->keyed);
}

static void
free_channel(struct channel *channel)
{
	free_keys(channel);
	for (size_t i = 0; i < channel->cues.count; i++)
		free_cue(&channel->cues.items[i]);
	list_free(&channel->cues);
	take_free(&channel->playing);
	free(channel->label);
	free(channel->name);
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

/* Keys that replace each other, such as `rot` and `look`, share a channel. */
static struct channel *
find_channel(struct animator *animator, const struct value *value, struct error *err)
{
	const struct thing *target = animator->motion.target;
	const char *key = schema_is_orientation(value->spec->key) ? "quat" : value_key_name(value);
	struct buffer label = make_label(target->kind, key, target->name);
	struct channel *channel = names_find(&animator->by_label, buffer_text(&label));

	if (!channel && list_reserve(&animator->channels, animator->channels.count + 1, err) &&
	    (channel = memory_new(1, sizeof *channel, err))) {
		animator->channels.items[animator->channels.count++] = channel;
		channel->kind = target->kind;
		channel->name = memory_copy_text(target->name, err);
		channel->label = buffer_take(&label, err);
		if (channel->label)
			names_add(&animator->by_label, channel->label, channel, err);
	}
	buffer_free(&label);
	return error_failed(err) ? NULL : channel;
}

static bool
add_cue(struct channel *channel, struct cue cue, struct error *err)
{
	cue.serial = channel->cue_total++;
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

static bool
absorb_note(struct animator *animator, const struct scene *scene, struct error *err)
{
	struct motion *motion = &animator->motion;
	const size_t offset = spool_size(&animator->tracks.spool);
	const bool is_track = animator->note.kind == KIND_TRACK;

	if ((is_track && !notes_add_note(&animator->tracks, &animator->note, err)) ||
	    !motion_parse(motion, scene, &animator->note, false, err))
		return false;
	const double end = motion_time(motion, motion->samples - 1);
	if (end > animator->end) {
		animator->end = end;
		animator->end_where = animator->note.record.where;
	}
	for (size_t i = 0; i < motion->moved.values.count; i++) {
		const struct value *value = &motion->moved.values.items[i];
		struct channel *channel = find_channel(animator, value, err);
		const struct cue cue = {
			.start = motion_time(motion, 0), .offset = offset, .part = i};

		if (!channel ||
		    !(is_track ? add_cue(channel, cue, err) : add_key(channel, motion, value, err)))
			return false;
	}
	return true;
}

/* If `order` has keys too, each `rot` is in the order that they give for its time. */
static bool
follow_order(const struct animator *animator, struct channel *channel, struct error *err)
{
	if (channel->keys.count == 0)
		return true;
	struct buffer label = make_label(channel->kind, "order", channel->name);
	const struct channel *orders = names_find(&animator->by_label, buffer_text(&label));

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
	return key->value.spec->key == KEY_ROT ? KEY_QUAT : key->value.spec->key;
}

/* Makes one take of each run of keys that can blend: nothing lies between `look` and `rot`. */
static bool
cue_keys(struct channel *channel, struct error *err)
{
	const struct keyframe *keys = channel->keys.items;

	for (size_t first = 0, end = 0; first < channel->keys.count; first = end) {
		while (end < channel->keys.count &&
		       key_family(&keys[end]) == key_family(&keys[first]))
			end++;
		const struct cue cue = {.start = keys[first].time,
		                        .keyed = memory_new(1, sizeof *cue.keyed, err)};
		if (!cue.keyed || !add_cue(channel, cue, err) ||
		    !take_from_keys(cue.keyed, keys + first, end - first, err))
			return false;
	}
	free_keys(channel);
	return true;
}

static bool
absorb(struct animator *animator, struct scene *scene, struct error *err)
{
	struct notes kept = {0};

	if (scene->notes.motion_count == 0)
		return !error_failed(err);
	for (animator->note.next = 0;
	     !error_failed(err) && notes_read(&scene->notes, &animator->note, err);)
		if (animator->note.kind == KIND_USER)
			notes_add_note(&kept, &animator->note, err);
		else
			absorb_note(animator, scene, err);
	notes_free(&scene->notes);
	scene->notes = kept;
	for (size_t i = 0; i < animator->channels.count && !error_failed(err); i++)
		follow_order(animator, animator->channels.items[i], err);
	for (size_t i = 0; i < animator->channels.count && !error_failed(err); i++)
		cue_keys(animator->channels.items[i], err);
	return !error_failed(err);
}

bool
animator_open(struct animator *animator, struct timeline *timeline, struct error *err)
{
	return absorb(animator, timeline->scene, err) &&
	       (animator->channels.count == 0 ||
	        timeline_offer_length(timeline, animator->end, err) ||
	        error_locate(err, animator->end_where));
}

static int
soonest_last(const void *left, const void *right)
{
	const struct cue *a = left, *b = right;

	if (a->start != b->start)
		return a->start < b->start ? 1 : -1;
	return a->serial < b->serial ? 1 : -1;
}

static bool
play(struct animator *animator, struct channel *channel, struct cue *cue, const struct scene *scene,
     struct error *err)
{
	take_free(&channel->playing);
	if (cue->keyed) {
		channel->playing = *cue->keyed;
		free(cue->keyed);
		return true;
	}
	animator->note.next = cue->offset;
	return notes_read(&animator->tracks, &animator->note, err) &&
	       motion_parse(&animator->motion, scene, &animator->note, false, err) &&
	       take_from_track(&channel->playing, &animator->motion, cue->part, err);
}

/* Plays the last take to have started, or before any has, the first. */
static bool
advance(struct animator *animator, struct channel *channel, const struct scene *scene,
        struct error *err)
{
	struct cue *cues = channel->cues.items;
	size_t *count = &channel->cues.count;
	double now = scene_time(scene);

	if (*count == 0)
		return true;
	if (channel->unsorted)
		qsort(cues, *count, sizeof *cues, soonest_last);
	channel->unsorted = false;
	if (!channel->playing.spec)
		now = fmax(now, cues[*count - 1].start);
	while (*count > 1 && cues[*count - 2].start <= now + CURVE_INSTANT)
		free_cue(&cues[--*count]);
	return cues[*count - 1].start > now + CURVE_INSTANT ||
	       play(animator, channel, &cues[--*count], scene, err);
}

bool
animator_apply(struct animator *animator, struct scene *scene, struct error *err)
{
	if (!absorb(animator, scene, err))
		return false;
	for (size_t i = 0; i < animator->channels.count; i++) {
		struct channel *channel = animator->channels.items[i];
		struct thing *thing = scene_find(scene, channel->name);

		if (thing && thing->kind == channel->kind &&
		    !(advance(animator, channel, scene, err) &&
		      take_apply(&channel->playing, scene_time(scene), scene, thing, err)))
			return false;
	}
	return scene_settle(scene, err);
}

void
animator_free(struct animator *animator)
{
	for (size_t i = 0; i < animator->channels.count; i++)
		free_channel(animator->channels.items[i]);
	list_free(&animator->channels);
	names_free(&animator->by_label);
	notes_free(&animator->tracks);
	note_free(&animator->note);
	motion_free(&animator->motion);
}
