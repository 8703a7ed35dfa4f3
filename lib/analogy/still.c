#include "analogy/still.h"

#include <math.h>

#include "plane/filter.h"

/* Noise moves neither one pixel by the first of these, nor its surroundings by the second. */
static const float JUMP = 20.0f / 255, DRIFT = 3.5f / 255;

struct update {
	const struct analogy_still *still;
	const struct plane *frame, *stirred;
	int channel;
};

static void
subtract_row(const void *context, int y)
{
	const struct update *job = context;
	const float *now = plane_row(&job->frame[job->channel], y),
		    *then = plane_row(&job->still->held[job->channel], y),
		    weight = job->channel == 0 ? 1 : 0.5f;
	float *difference = plane_row(&job->still->difference, y);

	for (int x = 0; x < job->frame->width; x++)
		difference[x] = weight * (now[x] - then[x]);
}

static void
mark_row(const void *context, int y)
{
	const struct update *job = context;
	const float *difference = plane_row(&job->still->difference, y),
		    *blurred = plane_row(&job->still->blurred, y);
	float *stirred = plane_row(job->stirred, y);

	for (int x = 0; x < job->frame->width; x++)
		if (fabsf(difference[x]) > JUMP || fabsf(blurred[x]) > DRIFT)
			stirred[x] = 1;
}

static void
renew_row(const void *context, int y)
{
	const struct update *job = context;
	const float *stirred = plane_row(job->stirred, y);

	for (int c = 0; c < 3; c++) {
		const float *now = plane_row(&job->frame[c], y);
		float *held = plane_row(&job->still->held[c], y);

		for (int x = 0; x < job->frame->width; x++)
			held[x] = stirred[x] > 0 ? now[x] : held[x];
	}
}

bool
analogy_still_update(struct analogy_still *still, const struct plane frame[3],
                     struct plane *stirred, int threads, struct error *err)
{
	static const float spread[] = {1, 1, 1};
	struct update job = {still, frame, stirred, 0};

	if (!planes_resize(&still->difference, 1, frame->width, frame->height, err) ||
	    !planes_resize(stirred, 1, frame->width, frame->height, err))
		return false;
	plane_fill(stirred, 0);
	for (; job.channel < 3; job.channel++) {
		each_row(threads, frame->height, subtract_row, &job);
		plane_pad(&still->difference);
		if (!plane_blur(&still->blurred, &still->difference, 1.5f, threads, err))
			return false;
		each_row(threads, frame->height, mark_row, &job);
	}
	plane_pad(stirred);
	if (!plane_convolve(&still->blurred, stirred, spread, 2, threads, err))
		return false;
	plane_swap(stirred, &still->blurred);
	each_row(threads, frame->height, renew_row, &job);
	planes_pad(still->held, 3);
	return true;
}

void
analogy_still_free(struct analogy_still *still)
{
	planes_free(still->held, 3);
	planes_free(&still->difference, 1);
	planes_free(&still->blurred, 1);
}
