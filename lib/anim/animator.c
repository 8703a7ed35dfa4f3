#include "anim/animator.h"

#include "anim/playlist.h"
#include "scene/settle.h"

/* When the motion ends, and which record says so. */
struct ending {
	double time;
	struct location where;
};

typedef LIST(struct thing *) things;

static bool
add_drives(struct animator *animator, struct note *note, const struct scene *scene,
           struct error *err)
{
	const struct motion *motion = &animator->motion;

	if (!motion_parse(&animator->motion, scene, note, false, err))
		return false;
	for (size_t i = 0; i < motion->moved.values.count; i++)
		if (!list_reserve(&animator->drives, animator->drives.count + 1, err) ||
		    !drive_create(&animator->drives.items[animator->drives.count++], motion, i,
		                  animator->seed, err))
			return false;
	return true;
}

/* Takes the motion out of the scene's notes. Plays need all the rest, so they are set aside. */
static bool
absorb(struct animator *animator, struct scene *scene, struct notes *plays, struct error *err)
{
	struct notes kept = {0};
	struct note note = {0};

	if (scene->notes.motion_count == 0)
		return !error_failed(err);
	while (!error_failed(err) && notes_read(&scene->notes, &note, err)) {
		if (note.kind == KIND_USER || note.kind == KIND_PLAY)
			notes_add_note(note.kind == KIND_PLAY && plays ? plays : &kept, &note, err);
		else if (note.kind == KIND_DRIVE)
			add_drives(animator, &note, scene, err);
		else
			score_add(&animator->score, &note, scene, err);
	}
	note_free(&note);
	notes_free(&scene->notes);
	scene->notes = kept;
	return !error_failed(err) && score_cue(&animator->score, err);
}

static struct playlist *
playlist_of(struct animator *animator, const struct thing *node, const struct scene *scene,
            struct error *err)
{
	for (size_t i = 0; i < animator->playlists.count; i++)
		if (animator->playlists.items[i]->node == node)
			return animator->playlists.items[i];
	struct playlist *list = memory_new(1, sizeof *list, err);
	if (!list || !list_push(&animator->playlists, list, err)) {
		free(list);
		return NULL;
	}
	return playlist_open(list, node, &animator->score, scene, err) ? list : NULL;
}

static struct thing *
source_of(const struct motion *play, const struct scene *scene)
{
	const struct value *from = thing_find(&play->timing, KEY_FROM);

	return from ? scene_find(scene, from->text) : play->target;
}

/* Adds a play record, and lists its source if that is hidden. */
static bool
add_play(struct animator *animator, struct scene *scene, things *hidden, struct error *err)
{
	const struct motion *play = &animator->motion;
	const struct value *pairs = thing_find(&play->timing, KEY_PAIRS);
	struct thing *source = source_of(play, scene);
	const struct player_job job = {&animator->score, scene, source, play->target,
	                               pairs ? pairs->text : ""};
	struct playlist *list = playlist_of(animator, play->target, scene, err);

	if (!list || !playlist_add(list, &job, play, err))
		return error_prefix(err, play->part.where, "play \"%.60s\": ", play->target->name);
	return source == play->target || thing_int(source, KEY_VISIBLE) ||
	       list_push(hidden, source, err);
}

static bool
links_into(const struct scene *scene, const struct thing *source, const struct value *value)
{
	for (struct thing *const *target = value->targets; target && *target; target++)
		if (puppet_covers(scene, source, *target))
			return true;
	return value->target &&
	       (value->target == source || puppet_covers(scene, source, value->target));
}

static bool
is_used_elsewhere(const struct scene *scene, const struct thing *source)
{
	for (size_t i = 0; i < scene->things.count; i++) {
		const struct thing *thing = scene->things.items[i];

		if (thing == source || puppet_covers(scene, source, thing))
			continue;
		for (size_t j = 0; j < thing->values.count; j++)
			if (links_into(scene, source, &thing->values.items[j]))
				return true;
	}
	return false;
}

/* A hidden source is there only to be played, so its own motion goes unseen and it can go too. */
static bool
retire(struct animator *animator, struct thing *source, struct scene *scene, struct error *err)
{
	if (is_used_elsewhere(scene, source))
		return true;
	for (size_t i = 0; i < animator->score.channels.count; i++) {
		struct channel *channel = animator->score.channels.items[i];
		const struct thing *thing = scene_find(scene, channel->name);

		channel->is_muted |=
			!thing || thing == source || puppet_covers(scene, source, thing);
	}
	if (animator->has_frames) /* The frames that arrive may set it. */
		return true;
	for (size_t i = 0; i < scene->things.count; i++) {
		struct thing *thing = scene->things.items[i];

		if (!thing_is_node(thing) && puppet_covers(scene, source, thing))
			scene_drop(scene, thing, err);
	}
	return scene_drop(scene, source, err) && scene_settle(scene, err);
}

static bool
join_playlists(struct animator *animator, const struct scene *scene, struct error *err)
{
	for (size_t i = 0; i < animator->playlists.count && !error_failed(err); i++)
		playlist_join(animator->playlists.items[i], scene, err);
	return !error_failed(err);
}

static bool
add_plays(struct animator *animator, const struct notes *plays, struct scene *scene,
          struct error *err)
{
	struct note note = {0};
	things hidden = {0};

	while (notes_read(plays, &note, err) &&
	       motion_parse(&animator->motion, scene, &note, false, err) &&
	       add_play(animator, scene, &hidden, err))
		continue;
	join_playlists(animator, scene, err);
	for (size_t i = 0; i < hidden.count && !error_failed(err); i++)
		if (!hidden.items[i]->dropped)
			retire(animator, hidden.items[i], scene, err);
	list_free(&hidden);
	note_free(&note);
	return !error_failed(err);
}

static bool
has_motion(const struct animator *animator, const struct scene *scene, const struct thing *node)
{
	for (size_t i = 0; i < animator->score.channels.count; i++)
		if (puppet_covers(scene, node,
		                  scene_find(scene, animator->score.channels.items[i]->name)))
			return true;
	return false;
}

/* To travel, each tree of nodes plays its own motion under the edit. */
static bool
add_travellers(struct animator *animator, struct scene *scene, struct error *err)
{
	if (animator->playlists.count > 0)
		return error_misuse(
			err, "--travel cannot carry what is played; put travel=1 on the play");
	for (size_t i = 0; i < scene->nodes.count; i++) {
		const struct thing *node = scene->nodes.items[i];
		const struct player_job job = {&animator->score, scene, node, node, ""};

		if (node->parent || !has_motion(animator, scene, node))
			continue;
		struct playlist *list = playlist_of(animator, node, scene, err);
		if (!list || !playlist_add_own(list, &job, &animator->edit, err))
			return false;
	}
	return join_playlists(animator, scene, err);
}

static void
extend(struct ending *ending, double time, struct location where)
{
	if (time > ending->time)
		*ending = (struct ending){time, where};
}

/* The time is below 0 if nothing has an end. */
static struct ending
find_ending(const struct animator *animator)
{
	struct ending ending = {-1, NOWHERE};

	for (size_t i = 0; i < animator->score.channels.count; i++) {
		const struct channel *channel = animator->score.channels.items[i];

		if (!channel->is_muted)
			extend(&ending, channel->end, channel->end_where);
	}
	for (size_t i = 0; i < animator->playlists.count; i++)
		extend(&ending, fmax(animator->playlists.items[i]->end, 0),
		       animator->playlists.items[i]->end_where);
	for (size_t i = 0; i < animator->drives.count; i++) {
		const struct drive *drive = &animator->drives.items[i];

		if (isfinite(drive->duration))
			extend(&ending, fmax(drive->start + drive->duration, 0), drive->where);
	}
	return ending;
}

static bool
offer_length(const struct animator *animator, struct timeline *timeline, struct error *err)
{
	const struct ending ending = find_ending(animator);
	const struct edit *edit = &timeline->edit;

	if (ending.time >= 0)
		return timeline_offer_length(timeline, ending.time, err) ||
		       error_locate(err, ending.where);
	if (animator->drives.count == 0)
		return true;
	const struct location where = animator->drives.items[0].where;
	if (!isfinite(edit->to) && edit_rewinds(edit))
		return error_at(err, where, "this has no end to loop or reverse from; use --trim");
	if (!isfinite(edit->to) && timeline_is_still(timeline))
		error_warn(err, where,
		           "nothing says how long this runs; give it duration=, or use --frames");
	return timeline_offer_length(timeline, edit->from, err);
}

bool
animator_open(struct animator *animator, struct timeline *timeline, struct error *err)
{
	struct scene *scene = timeline->scene;
	struct notes plays = {0};

	animator->has_frames = timeline->reader.has_frames;
	if (absorb(animator, scene, &plays, err) && add_plays(animator, &plays, scene, err))
		offer_length(animator, timeline, err);
	notes_free(&plays);
	animator->edit = timeline->edit;
	return !error_failed(err) &&
	       (!animator->edit.travels || add_travellers(animator, scene, err));
}

static bool
apply_channels(struct animator *animator, double time, struct scene *scene, struct error *err)
{
	for (size_t i = 0; i < animator->score.channels.count; i++) {
		struct channel *channel = animator->score.channels.items[i];

		if (!channel->is_muted &&
		    !score_apply(&animator->score, channel, &channel->cursor, time, scene, err))
			return false;
		if (animator->has_frames && !channel->is_shared && !edit_rewinds(&animator->edit))
			score_forget(channel, time);
	}
	return true;
}

bool
animator_apply(struct animator *animator, struct scene *scene, struct error *err)
{
	const struct edit *edit = &animator->edit;
	const double time = edit_moment(edit, scene_time(scene) * edit->speed).time;

	for (size_t i = animator->drives.count; i-- > 0 && !error_failed(err);)
		drive_uncover(&animator->drives.items[i], scene, err);
	if (!absorb(animator, scene, NULL, err) || !apply_channels(animator, time, scene, err))
		return false;
	for (size_t i = 0; i < animator->playlists.count && !error_failed(err); i++)
		playlist_apply(animator->playlists.items[i],
		               edit->travels ? scene_time(scene) : time, scene, err);
	for (size_t i = 0; i < animator->drives.count && !error_failed(err); i++)
		drive_apply(&animator->drives.items[i], time, scene, err);
	for (size_t i = 0; i < animator->drives.count; i++)
		drive_finish(&animator->drives.items[i], scene);
	return scene_settle(scene, err);
}

void
animator_free(struct animator *animator)
{
	for (size_t i = 0; i < animator->playlists.count; i++) {
		playlist_free(animator->playlists.items[i]);
		free(animator->playlists.items[i]);
	}
	for (size_t i = 0; i < animator->drives.count; i++)
		drive_free(&animator->drives.items[i]);
	list_free(&animator->playlists);
	list_free(&animator->drives);
	score_free(&animator->score);
	motion_free(&animator->motion);
}
