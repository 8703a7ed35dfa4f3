#include "anim/playlist.h"

#include "base/number.h"
#include "math/ease.h"

enum { TRAVEL_SAMPLES = 8 };

/* The uses of the mixer's poses. */
enum { POSE_MIXED, POSE_NEXT, POSE_LAP_BEFORE };

struct play {
	struct player player;
	struct edit edit;
	struct pace pace;
	double fade, seam;
	bool turns, stays;
	bool is_awake; /* it may hold unpacked tracks */

	/* Moves over the ground. */
	struct affine base;   /* from where the clip is to where its first lap is played */
	struct affine stride; /* from each lap to the next */
};

bool
playlist_open(struct playlist *list, const struct thing *node, struct score *score,
              const struct scene *scene, struct error *err)
{
	list->node = node;
	if (!mixer_open(&list->mixer, scene, node, err))
		return false;
	for (size_t i = 0; i < score->channels.count; i++)
		if (scene_find(list->mixer.poses, score->channels.items[i]->name))
			score->channels.items[i]->is_muted = true;
	return true;
}

static struct play *
add_play(struct playlist *list, const struct player_job *job, struct error *err)
{
	struct play *play = memory_new(1, sizeof *play, err);

	if (!play || !list_push(&list->plays, play, err)) {
		free(play);
		return NULL;
	}
	play->base = play->stride = AFFINE_IDENTITY;
	if (!player_open(&play->player, job, &list->mixer, err))
		return NULL;
	puppet_rest(&play->player.source);
	list->travel.up = puppet_up(job->scene, list->node);
	return play;
}

/* A seam needs the motion just past the end of the lap, which is cut short if there is none. */
static bool
read_edit(struct play *play, const struct thing *record, struct error *err)
{
	const struct array *trim = thing_array(record, KEY_TRIM);
	const double end = play->player.source.end;
	struct edit *edit = &play->edit;

	*edit = (struct edit){
		.from = trim->count > 0 ? number_widen(trim->reals[0]) : 0,
		.to = trim->count > 1 ? number_widen(trim->reals[1]) : INFINITY,
		.loops = thing_real(record, KEY_LOOPS),
		.speed = thing_real(record, KEY_SPEED),
		.reverses = thing_int(record, KEY_REVERSE),
		.travels = thing_int(record, KEY_TRAVEL) || thing_int(record, KEY_TURN),
	};
	if (!edit_close(edit, end, err))
		return false;
	play->seam = edit->loops > 1 ? thing_real(record, KEY_SEAM) : 0;
	if (play->seam == 0)
		return true;
	if (edit->reverses)
		edit->from = fmax(edit->from, play->seam);
	else
		edit->to = fmin(edit->to, end - play->seam);
	return play->seam <= edit->to - edit->from ||
	       error_set(err, "the clip is too short for a seam of %g s", play->seam);
}

bool
playlist_add(struct playlist *list, const struct player_job *job, const struct motion *record,
             struct error *err)
{
	const struct thing *keys = &record->timing;
	const struct play *before =
		list->plays.count ? list->plays.items[list->plays.count - 1] : NULL;
	struct play *play = add_play(list, job, err);

	if (!play || !read_edit(play, keys, err))
		return false;
	play->turns = thing_int(keys, KEY_TURN);
	play->stays = thing_int(keys, KEY_INPLACE);
	play->fade = before ? thing_real(keys, KEY_FADE) : 0;
	play->pace.start = thing_real_or(keys, KEY_START, list->end - play->fade);
	play->pace.duration =
		thing_real_or(keys, KEY_DURATION, edit_length(&play->edit) / play->edit.speed);
	if (before && play->pace.start < before->pace.start - CURVE_INSTANT)
		return error_set(err,
		                 "it would start at %g s, before the play above it does at %g s",
		                 play->pace.start, before->pace.start);
	list->end = play->pace.start + fmax(play->pace.duration, play->fade);
	list->end_where = record->part.where;
	return pace_shape(&play->pace, keys, err);
}

bool
playlist_add_own(struct playlist *list, const struct player_job *job, const struct edit *edit,
                 struct error *err)
{
	struct play *play = add_play(list, job, err);

	if (!play)
		return false;
	play->edit = *edit;
	play->pace.duration = edit_length(edit) / edit->speed;
	return true;
}

static double
span_of(const struct play *play)
{
	return play->edit.to - play->edit.from;
}

/* Where the clip is at this phase of a lap, as yet unmoved. */
static bool
pose_clip(struct playlist *list, struct play *play, double phase, int head, struct scene *pose,
          struct error *err)
{
	play->is_awake = true;
	return player_pose(&play->player, edit_time(&play->edit, phase), head, &list->mixer, pose,
	                   err);
}

static bool
pose_lap(struct playlist *list, struct play *play, long lap, double phase, int head,
         struct scene *pose, struct error *err)
{
	struct affine move = AFFINE_IDENTITY;

	if (!pose_clip(list, play, phase, head, pose, err))
		return false;
	if (!play->stays && !play->edit.travels)
		return true;
	if (play->edit.travels)
		move = travel_repeat(play->stride, lap);
	else if (span_of(play) > 0)
		move.origin = vec3_scale(play->stride.origin, -phase / span_of(play));
	move = affine_mul(&play->base, &move);
	return travel_carry(&list->travel, &move, pose, err);
}

/* Across a seam, the lap before runs on while this one fades in. */
static bool
pose_play(struct playlist *list, struct play *play, double time, struct scene *pose,
          struct error *err)
{
	const struct moment now = edit_moment(
		&play->edit, edit_length(&play->edit) * pace_progress(&play->pace, time));
	struct scene *before = &list->mixer.poses[POSE_LAP_BEFORE];

	if (!pose_lap(list, play, now.lap, now.phase, 0, pose, err))
		return false;
	return now.lap == 0 || now.phase >= play->seam ||
	       (pose_lap(list, play, now.lap - 1, now.phase + span_of(play), 1, before, err) &&
	        mixer_blend(&list->mixer, pose, before, 1 - ease(now.phase / play->seam), err));
}

static void
put_to_sleep(struct play *play)
{
	if (play->is_awake)
		puppet_rest(&play->player.source);
	play->is_awake = false;
}

/* Leaves in POSE_MIXED what the first `count` plays show at this time. */
static bool
mix_plays(struct playlist *list, size_t count, double time, struct error *err)
{
	struct play **plays = list->plays.items;
	struct scene *poses = list->mixer.poses;
	size_t last = count - 1;

	while (last > 0 && plays[last]->pace.start > time + CURVE_INSTANT)
		last--;
	size_t first = last;
	while (first > 0 && plays[first]->fade > 0 &&
	       time < plays[first]->pace.start + plays[first]->fade)
		first--;
	for (size_t i = 0; i < count; i++)
		if (i < first || i > last)
			put_to_sleep(plays[i]);
	pose_play(list, plays[first], time, &poses[POSE_MIXED], err);
	for (size_t i = first + 1; i <= last && !error_failed(err); i++)
		if (pose_play(list, plays[i], time, &poses[POSE_NEXT], err))
			mixer_blend(&list->mixer, &poses[POSE_MIXED], &poses[POSE_NEXT],
			            ease((time - plays[i]->pace.start) / plays[i]->fade), err);
	return !error_failed(err);
}

static bool
find_movers(struct playlist *list, const struct scene *scene, struct error *err)
{
	struct scene *pose = &list->mixer.poses[POSE_NEXT];
	bool turns = false;

	for (size_t i = 0; i < list->plays.count; i++) {
		struct play *play = list->plays.items[i];

		turns |= play->turns;
		for (int j = 0; j <= TRAVEL_SAMPLES; j++)
			if (!pose_clip(list, play, span_of(play) * j / TRAVEL_SAMPLES, 0, pose,
			               err) ||
			    !travel_watch(&list->travel, pose, err))
				return false;
		put_to_sleep(play);
	}
	return travel_choose(&list->travel, turns, &list->mixer, scene, err);
}

/* A clip that stays in place starts at the origin. */
static bool
measure_stride(struct playlist *list, struct play *play, struct error *err)
{
	struct scene *pose = &list->mixer.poses[POSE_NEXT];
	struct station ends[2];

	for (int i = 0; i < 2; i++) {
		if (!pose_clip(list, play, i * span_of(play), 0, pose, err))
			return false;
		ends[i] = travel_station(&list->travel, pose);
	}
	play->stride = travel_between(&list->travel, ends[0], ends[1], play->turns);
	if (play->stays)
		play->base = travel_between(&list->travel, ends[0], (struct station){0}, false);
	return true;
}

/* A play and those before it are made to agree in the middle of its fade. */
static bool
join_play(struct playlist *list, size_t place, struct error *err)
{
	struct play *play = list->plays.items[place];
	struct scene *poses = list->mixer.poses;
	const double time = play->pace.start + play->fade / 2;

	if (!mix_plays(list, place, time, err) ||
	    !pose_play(list, play, time, &poses[POSE_NEXT], err))
		return false;
	play->base = travel_between(&list->travel, travel_station(&list->travel, &poses[POSE_NEXT]),
	                            travel_station(&list->travel, &poses[POSE_MIXED]), play->turns);
	return true;
}

bool
playlist_join(struct playlist *list, const struct scene *scene, struct error *err)
{
	for (size_t i = 0; i < list->plays.count; i++) {
		struct play *play = list->plays.items[i];

		if (!play->stays && !play->edit.travels)
			continue;
		if ((!list->travel.nodes && !find_movers(list, scene, err)) ||
		    !measure_stride(list, play, err) ||
		    (i > 0 && play->edit.travels && !join_play(list, i, err)))
			return false;
		put_to_sleep(play);
	}
	return true;
}

bool
playlist_apply(struct playlist *list, double time, struct scene *scene, struct error *err)
{
	return mix_plays(list, list->plays.count, time, err) &&
	       mixer_publish(&list->mixer, &list->mixer.poses[POSE_MIXED], scene, err);
}

void
playlist_free(struct playlist *list)
{
	for (size_t i = 0; i < list->plays.count; i++) {
		player_free(&list->plays.items[i]->player);
		pace_free(&list->plays.items[i]->pace);
		free(list->plays.items[i]);
	}
	list_free(&list->plays);
	mixer_free(&list->mixer);
	travel_free(&list->travel);
}
