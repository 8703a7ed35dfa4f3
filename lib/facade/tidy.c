/* Mending the offsets that stereo chose. */
#include "facade/sweep.h"
#include "plane/filter.h"
#include "stereo/match.h"

/* Between these costs, out of 1, a match goes from being believed to being ignored. */
#define SURE 0.35f
#define UNSURE 0.5f

/* How far, in pixels, what is believed reaches into what is not. */
#define REACH 2.0f

struct despeckling {
	const struct plane *to, *from;
};

/* The median of three by three, as the median of the rows' least, middle and greatest. */
static void
despeckle_row(const void *context, int y)
{
	const struct despeckling *job = context;

	for (int x = 0; x < job->to->width; x++) {
		float low = -INFINITY, middles[3], high = INFINITY;

		for (int i = 0; i < 3; i++) {
			const float *at = plane_row(job->from, y + i - 1) + x;

			low = greater(low, lesser(lesser(at[-1], at[0]), at[1]));
			high = lesser(high, greater(greater(at[-1], at[0]), at[1]));
			middles[i] = middle_float(at[-1], at[0], at[1]);
		}
		plane_row(job->to, y)[x] =
			middle_float(low, middle_float(middles[0], middles[1], middles[2]), high);
	}
}

/* By way of another plane of the same size. */
static void
despeckle(const struct plane *choices, const struct plane *spare, int threads)
{
	plane_pad(choices);
	each_row(threads, choices->height, despeckle_row, &(struct despeckling){spare, choices});
	plane_pad(spare);
	each_row(threads, choices->height, despeckle_row, &(struct despeckling){choices, spare});
}

enum { BELIEF, PRODUCT, BELIEF_NEARBY, PRODUCT_NEARBY, WORK_PLANES };

static void
weigh_choices(const struct plane *work, const struct sweep *sweep, const struct plane *choices)
{
	const uint8_t *costs = sweep->costs;

	for (int y = 0; y < choices->height; y++)
		for (int x = 0; x < choices->width; x++, costs += sweep->count) {
			const float choice = plane_row(choices, y)[x],
				    cost = (float)costs[(int)clampf(choice + 0.5f, 0,
			                                            (float)sweep->count - 1)] /
			                   STEREO_WORST,
				    belief = clampf((UNSURE - cost) / (UNSURE - SURE), 1e-3f, 1);

			plane_row(&work[BELIEF], y)[x] = belief;
			plane_row(&work[PRODUCT], y)[x] = belief * choice;
		}
	plane_pad(&work[BELIEF]);
	plane_pad(&work[PRODUCT]);
}

/* The side of a recess is often hidden from all the others, so its match is a poor and wild one. */
static void
replace_poor(const struct plane *choices, const struct plane *work)
{
	for (int y = 0; y < choices->height; y++)
		for (int x = 0; x < choices->width; x++)
			plane_row(choices, y)[x] = plane_row(&work[PRODUCT], y)[x] +
			                           (1 - plane_row(&work[BELIEF], y)[x]) *
			                                   plane_row(&work[PRODUCT_NEARBY], y)[x] /
			                                   plane_row(&work[BELIEF_NEARBY], y)[x];
}

bool
sweep_tidy(const struct sweep *sweep, const struct plane *choices, struct error *err)
{
	const int threads = sweep->site->threads;
	struct plane work[WORK_PLANES] = {0};

	if (planes_resize(work, WORK_PLANES, choices->width, choices->height, err)) {
		despeckle(choices, work, threads);
		weigh_choices(work, sweep, choices);
		if (plane_blur(&work[BELIEF_NEARBY], &work[BELIEF], REACH, threads, err) &&
		    plane_blur(&work[PRODUCT_NEARBY], &work[PRODUCT], REACH, threads, err))
			replace_poor(choices, work);
		despeckle(choices, work, threads);
	}
	planes_free(work, WORK_PLANES);
	return !error_failed(err);
}
