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

/* The number of the first frame to arrive, or 0 if none will. */
static long
first_frame(const struct scene_reader *reader)
{
	long first = -1;

	for (size_t i = 0; i < reader->stream_count; i++)
		if (reader->streams[i].state == STREAM_AT_FRAME &&
		    (first < 0 || reader->streams[i].frame < first))
			first = reader->streams[i].frame;
	return first < 0 ? 0 : first;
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

	*timeline = (struct timeline){.scene = &reader->scene};
	if (!scene_reader_open(reader, &params->input, err))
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
	timeline->next = (long)frame_from(rate_time(own, first_frame(reader)), rate);
	reader->warned_of_hold = params->frames > 0; /* holding is what was asked for */
	if (params->frames > 0)
		return set_end(timeline, (double)timeline->next + params->frames, err);
	if (!set_end(timeline, length > 0 ? (double)rate_rescale_count(length, own, rate) : 0, err))
		return false;
	if (reader->has_frames)
		timeline->end = 0;
	return !error_failed(err);
}

bool
timeline_offer_length(struct timeline *timeline, double seconds, struct error *err)
{
	if (timeline->end > 0 || timeline->reader.has_frames)
		return !error_failed(err);
	return set_end(timeline, frame_from(seconds, scene_rate(timeline->scene)) + 1, err);
}

bool
timeline_next(struct timeline *timeline, struct error *err)
{
	struct scene_reader *reader = &timeline->reader;
	const bool exact = timeline->end > 0;
	const long frame = timeline->next++;

	if (exact && frame >= timeline->end) {
		/* Leave no writer with a broken pipe, and no cut-off input unnoticed. */
		while (scene_reader_next(reader, err) && !reader->streams[0].source.input.is_file)
			continue;
		return false;
	}
	if (frame >= LIMIT_FRAMES)
		return set_end(timeline, (double)frame + 1, err);
	if (timeline->scene != &reader->scene)
		return resampler_make(&timeline->resampler, frame, exact, err);
	if ((reader->has_frames || !exact) && scene_reader_next(reader, err))
		return true;
	if (!exact || error_failed(err))
		return false;
	scene_begin_frame(timeline->scene, frame, false);
	return true;
}

void
timeline_close(struct timeline *timeline)
{
	resampler_close(&timeline->resampler);
	scene_reader_close(&timeline->reader);
}
