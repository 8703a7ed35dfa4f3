#include "analogy/features.h"
#include "plane/sample.h"

/* As many sums as fit in registers. */
enum { GROUP = 8 };

static void
project(struct analogy_descriptor *to, const struct analogy_features *features,
        const floats *values, int first, int count)
{
	floats sums[GROUP] = {0};
	int32_t steps[GROUP][LANES];

	for (int i = 0; i < features->count; i++) {
#pragma GCC unroll 8
		for (int k = 0; k < GROUP; k++)
			sums[k] += values[i] * features->axes[i][first + k];
	}
#pragma GCC unroll 8
	for (int k = 0; k < GROUP; k++)
		lanes_store_int(steps[k], lanes_to_int(sums[k]));
	for (int lane = 0; lane < count; lane++)
#pragma GCC unroll 8
		for (int k = 0; k < GROUP; k++)
			to[lane].along[first + k] = (int16_t)steps[k][lane];
}

void
SIMD(analogy_describe)(struct analogy_descriptor *to, const struct analogy_features *features,
                       const struct plane *planes, int x, int y, int count)
{
	floats values[ANALOGY_MOST_TAPS];

	for (int done = 0; done < count; done += LANES) {
		/* The clamp bounds a descriptor's length by 8192 times the root of 2. */
		for (int i = 0; i < features->count; i++)
			values[i] = lanes_clamp(lanes_load(analogy_tap_at(&features->taps[i],
			                                                  planes, x + done, y)) -
			                                features->means[i],
			                        -1, 1);
		for (int first = 0; first < ANALOGY_AXES; first += GROUP)
			project(to + done, features, values, first,
			        lesser_int(count - done, LANES));
	}
}

struct prediction {
	const struct plane *to, *planes;
	const struct analogy_features *features;
};

static void
predict_row(const void *context, int y)
{
	const struct prediction *job = context;
	const struct analogy_features *features = job->features;

	for (int x = 0; x < job->to->width; x += LANES) {
		floats sum = {0};

		for (int i = 0; i < ANALOGY_LUMA_TAPS; i++)
			sum += (lanes_load(analogy_tap_at(&features->taps[i], job->planes, x, y)) -
			        features->means[i]) *
			       features->filter[i];
		plane_store(job->to, x, y, sum);
	}
}

void
SIMD(analogy_predict)(const struct plane *to, const struct analogy_features *features,
                      const struct plane *planes, int threads)
{
	each_row(threads, to->height, predict_row, &(struct prediction){to, planes, features});
	plane_pad(to);
}
