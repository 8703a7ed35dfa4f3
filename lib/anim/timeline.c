#include "anim/timeline.h"

#include "base/limits.h"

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

bool
timeline_open(struct timeline *timeline, const struct timeline_params *params, struct error *err)
{
	struct scene_reader *reader = &timeline->reader;
	struct scene_reader_params input = params->input;

	*timeline = (struct timeline){.scene = &reader->scene};
	input.holds_quietly |= params->frames > 0; /* holding is what was asked for */
	if (!scene_reader_open(reader, &input, err))
		return false;
	const struct rate own = scene_rate(&reader->scene);
	const struct rate rate = rate_known(params->fps) ? params->fps : own;
	const long length = (long)thing_real_or(&reader->scene.clip, KEY_FRAMES, 0);

	if (reader->has_frames && !rate_equal(rate, own)) {
		timeline->scene = &timeline->resampler.scene;
		resampler_open(&timeline->resampler, reader, rate, err);
	} else if (rate_known(params->fps)) {
		scene_set_rate(timeline->scene, rate, err);
	}
	if (error_failed(err))
		return false;
	timeline->next = (long)frame_from(rate_time(own, scene_reader_first_frame(reader)), rate);
	if (params->frames > 0)
		return set_end(timeline, (double)timeline->next + params->frames, err);
	if (length > 0) {
		const struct location where = thing_find(&reader->scene.clip, KEY_FRAMES)->where;
		const long rescaled = rate_rescale_count(length, own, rate);

		if (!set_end(timeline, fmax((double)rescaled, (double)timeline->next + 1), err))
			return error_locate(err, where);
	}
	if (reader->has_frames)
		timeline->end = 0;
	return true;
}

bool
timeline_offer_length(struct timeline *timeline, double seconds, struct error *err)
{
	if (timeline->end > 0 || timeline->reader.has_frames)
		return !error_failed(err);
	return set_end(timeline, frame_from(seconds, scene_rate(timeline->scene)) + 1, err);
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
