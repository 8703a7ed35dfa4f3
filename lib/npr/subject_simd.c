#include "npr/subject.h"
#include "plane/channels.h"
#include "plane/filter.h"
#include "plane/sample.h"

struct weighing {
	const struct plane *luma, *colors;
};

static void
weigh_row(const void *context, int y)
{
	const struct weighing *job = context;
	const struct plane *colors = job->colors;

	for (int x = 0; x < colors->width; x += LANES)
		plane_store(job->luma, x, y,
		            LUMA_OF(plane_load(&colors[0], x, y), plane_load(&colors[1], x, y),
		                    plane_load(&colors[2], x, y)));
}

void
SIMD(subject_weigh)(const struct subject *subject, const struct plane *luma,
                    const struct plane colors[3])
{
	each_row(subject->threads, subject->height, weigh_row, &(struct weighing){luma, colors});
	plane_pad(luma);
}

static inline floats
back_at(const struct subject *subject, int axis, int x, int y)
{
	const struct plane *back = &subject->movement.back[axis];

	return subject->movement.halvings > 0 ? plane_magnify(back, FLOW_HALVINGS, x, y)
	                                      : plane_load(back, x, y);
}

/* Leaves in the scratch how far each colour is from the one held for it, and in the luma their sum.
 */
static void
carry_row(const void *context, int y)
{
	const struct subject *subject = context;

	for (int x = 0; x < subject->width; x += LANES) {
		const floats was[] = {lanes_centres(x) + back_at(subject, 0, x, y),
		                      (float)y + 0.5f + back_at(subject, 1, x, y)};
		const struct taps taps = plane_taps(subject->color, was[0], was[1]);
		const ints is_new = (was[0] < 0) | (was[1] < 0) | (was[0] > (float)subject->width) |
		                    (was[1] > (float)subject->height);
		floats gains[3];

#pragma GCC unroll 3
		for (int c = 0; c < 3; c++) {
			gains[c] = plane_load(&subject->canvas[c], x, y) -
			           plane_gather(&subject->color[c], &taps);
			plane_store(&subject->scratch[c], x, y, gains[c]);
		}
		plane_store(&subject->luma, x, y,
		            lanes_select(is_new, lanes_of(0.25f),
		                         LUMA_OF(gains[0], gains[1], gains[2])));
	}
}

struct holding {
	const struct subject *subject;
	float noise;
};

/*
 * A colour is held for as long as the difference around it looks like noise, but is never further
 * from the truth than noise could be. One that moves between pixels would blur, so it is let go.
 */
static void
hold_row(const void *context, int y)
{
	const struct holding *job = context;
	const struct subject *subject = job->subject;
	const float noise = job->noise + 1e-6f;

	for (int x = 0; x < subject->width; x += LANES) {
		floats between = {0}, colors[3];

		for (int axis = 0; axis < 2; axis++) {
			const floats way = back_at(subject, axis, x, y);

			between += lanes_abs(way - lanes_floor(way + 0.5f));
		}
		const floats held = (1 - lanes_ramp(lanes_abs(plane_load(&subject->change, x, y)),
		                                    0.5f * noise, 2 * noise)) *
		                    (1 - lanes_min(2 * between, lanes_of(0.35f)));

#pragma GCC unroll 3
		for (int c = 0; c < 3; c++) {
			colors[c] = plane_load(&subject->canvas[c], x, y) -
			            held * lanes_clamp(plane_load(&subject->scratch[c], x, y),
			                               -3.5f * noise, 3.5f * noise);
			plane_store(&subject->color[c], x, y, colors[c]);
		}
		plane_store(&subject->luma, x, y, LUMA_OF(colors[0], colors[1], colors[2]));
	}
}

bool
SIMD(subject_steady)(struct subject *subject, float noise, struct error *err)
{
	each_row(subject->threads, subject->height, carry_row, subject);
	plane_pad(&subject->luma);
	if (!plane_blur(&subject->change, &subject->luma, 1.6f, subject->threads, err))
		return false;
	each_row(subject->threads, subject->height, hold_row, &(struct holding){subject, noise});
	plane_pad(&subject->luma);
	planes_pad(subject->color, 3);
	return true;
}

struct bleeding {
	const struct plane *color, *alpha, *scratch;
};

static void
premultiply_row(const void *context, int y)
{
	const struct bleeding *job = context;

	for (int x = 0; x < job->color->width; x += LANES)
		plane_store(job->scratch, x, y,
		            plane_load(job->color, x, y) * plane_load(job->alpha, x, y));
}

static void
bleed_row(const void *context, int y)
{
	const struct bleeding *job = context;

	for (int x = 0; x < job->color->width; x += LANES) {
		const floats around = (plane_load(&job->scratch[1], x, y) + 1e-4f) /
		                      (plane_load(&job->scratch[2], x, y) + 1e-4f);

		plane_store(job->color, x, y,
		            lanes_mix(around, plane_load(job->color, x, y),
		                      plane_load(job->alpha, x, y)));
	}
}

/* What is transparent takes the colour of what is near, so that no mark shows its hidden one. */
bool
SIMD(subject_bleed)(struct subject *subject, struct error *err)
{
	const float reach = 8 * subject->scale;
	struct plane *scratch = subject->scratch;

	if (!plane_blur(&scratch[2], &subject->canvas[3], reach, subject->threads, err))
		return false;
	for (int c = 0; c < 3; c++) {
		const struct bleeding job = {&subject->canvas[c], &subject->canvas[3], scratch};

		each_row(subject->threads, subject->height, premultiply_row, &job);
		plane_pad(scratch);
		if (!plane_blur(&scratch[1], scratch, reach, subject->threads, err))
			return false;
		each_row(subject->threads, subject->height, bleed_row, &job);
		plane_pad(job.color);
	}
	return true;
}
