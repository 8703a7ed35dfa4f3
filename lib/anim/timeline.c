#include "anim/timeline.h"

#include "base/limits.h"
#include "base/series.h"

static bool
set_end(struct timeline *timeline, double end, struct error *err)
{
	if (end > LIMIT_FRAMES)
		return error_set(err, "the clip would have %.0f frames; the limit is %d", end,
		                 LIMIT_FRAMES);
	timeline->end = (long)end;
	return end == 0 ||
	       scene_set_real(timeline->scene, &timeline->scene->clip, KEY_FRAMES, end, err);
}

/* The first frame that is not before this time. */
static double
frame_from(double seconds, struct rate rate)
{
	return fmax(ceil(seconds * rate_value(rate) - 1e-4), 0);
}

static bool
is_edited(const struct edit *edit)
{
	return edit->from != 0 || isfinite(edit->to) || edit->speed != 1 || edit_rewinds(edit);
}

/* How long the edit makes motion that ends at this time. It is closed only if it must be. */
static bool
edited_length(struct timeline *timeline, double end, double *seconds, struct error *err)
{
	struct edit closed = timeline->edit;

	if (!edit_close(&closed, end, err))
		return false;
	if (edit_rewinds(&closed))
		timeline->edit = closed;
	*seconds = edit_length(&closed) / closed.speed;
	return true;
}

/* The last new frame is the last that is not after the end of the old ones. */
static bool
keep_length(struct timeline *timeline, long length, struct rate own, struct error *err)
{
	const struct rate rate = scene_rate(timeline->scene);
	const double end = rate_time(own, length - 1);
	double count = (double)rate_rescale_count(length, own, rate), seconds;

	if (is_edited(&timeline->edit)) {
		if (timeline->edit.to > end)
			timeline->edit.to = INFINITY;
		if (!edited_length(timeline, end, &seconds, err))
			return false;
		count = floor(seconds * rate_value(rate) + 1e-4) + 1;
	}
	return timeline->end > 0 || set_end(timeline, fmax(count, (double)timeline->next + 1), err);
}

static const char *
remedy_for_frames(const struct scene_reader *reader)
{
	for (size_t i = 0; i < reader->stream_count; i++)
		if (series_is_numbered(reader->streams[i].source.input.name))
			return "to play numbered files backward, number them in the other order";
	return "do that in the animate that makes them";
}

static bool
choose_scene(struct timeline *timeline, struct rate fps, struct error *err)
{
	struct scene_reader *reader = &timeline->reader;
	const struct rate own = scene_rate(&reader->scene), rate = rate_known(fps) ? fps : own;

	if (!reader->has_frames || (rate_equal(rate, own) && !is_edited(&timeline->edit)))
		return !rate_known(fps) || scene_set_rate(timeline->scene, rate, err);
	if (timeline->edit.reverses || timeline->edit.travels)
		return error_set(err, "frames that arrive cannot be reversed or made to travel; %s",
		                 remedy_for_frames(reader));
	timeline->scene = &timeline->resampler.scene;
	return resampler_open(&timeline->resampler, reader, rate, &timeline->edit, err);
}

bool
timeline_open(struct timeline *timeline, const struct timeline_params *params, struct error *err)
{
	struct scene_reader *reader = &timeline->reader;
	struct scene_reader_params input = params->input;
	struct edit *edit = &timeline->edit;

	*timeline = (struct timeline){.scene = &reader->scene,
	                              .edit = params->edit.speed > 0 ? params->edit : EDIT_NONE};
	edit->travels &= edit->loops > 1;
	input.holds_quietly |= params->frames > 0; /* holding is what was asked for */
	if (!scene_reader_open(reader, &input, err))
		return false;
	const struct rate own = scene_rate(&reader->scene);
	const struct value *given = thing_find(&reader->scene.clip, KEY_FRAMES);
	const struct location where = given ? given->where : NOWHERE;
	const double first = rate_time(own, scene_reader_first_frame(reader));
	long length = given ? (long)given->numbers[0] : 0;

	if (!choose_scene(timeline, params->fps, err))
		return false;
	if (reader->started) { /* It has been read to its end, to be looped. */
		length = reader->scene.frame + 1;
		edit->from = fmax(edit->from, fmin(first, edit->to));
	}
	timeline->next =
		(long)frame_from((first - edit->from) / edit->speed, scene_rate(timeline->scene));
	if (params->frames > 0 && !set_end(timeline, (double)timeline->next + params->frames, err))
		return false;
	if (length > 0 && !keep_length(timeline, length, own, err))
		return error_locate(err, where);
	if (reader->has_frames && params->frames == 0)
		timeline->end = 0;
	return true;
}

bool
timeline_offer_length(struct timeline *timeline, double seconds, struct error *err)
{
	const bool has_length = !timeline_is_still(timeline);

	if (has_length && !edit_rewinds(&timeline->edit))
		return !error_failed(err);
	return edited_length(timeline, seconds, &seconds, err) &&
	       (has_length ||
	        set_end(timeline, frame_from(seconds, scene_rate(timeline->scene)) + 1, err));
}

static bool
is_resampled(const struct timeline *timeline)
{
	return timeline->scene != &timeline->reader.scene;
}

bool
timeline_next(struct timeline *timeline, struct error *err)
{
	struct scene_reader *reader = &timeline->reader;
	const bool exact = timeline->end > 0;
	const long frame = timeline->next++;

	if (exact && frame >= timeline->end)
		return false;
	if (is_resampled(timeline))
		return resampler_make(&timeline->resampler, frame, exact, err) &&
		       (frame < LIMIT_FRAMES || set_end(timeline, (double)frame + 1, err));
	if ((reader->has_frames || !exact) && scene_reader_next(reader, err))
		return true;
	if (!exact || error_failed(err))
		return false;
	scene_begin_frame(timeline->scene, frame, false);
	return true;
}

bool
timeline_finish(struct timeline *timeline, struct error *err)
{
	return scene_reader_finish(&timeline->reader, err) &&
	       (!is_resampled(timeline) || resampler_finish(&timeline->resampler, err));
}

void
timeline_close(struct timeline *timeline)
{
	resampler_close(&timeline->resampler);
	scene_reader_close(&timeline->reader);
}
