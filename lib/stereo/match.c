#include <math.h>

#include "stereo/sums.h"

/* Of a census, from its middle. */
enum { ACROSS = 4, DOWN = 3 };

/* The most by which the two sides' disparities may differ. */
#define AGREEING 1.2f

struct counting {
	const struct plane *picture;
	uint64_t *census;
};

static void
count_row(const void *context, int y)
{
	const struct counting *job = context;

	for (int x = 0; x < job->picture->width; x++) {
		const float *middle = plane_row(job->picture, y) + x;
		uint64_t bits = 0;

		for (int down = -DOWN; down <= DOWN; down++)
			for (int right = -ACROSS; right <= ACROSS; right++)
				bits = bits << 1 |
				       (middle[down * job->picture->stride + right] < *middle);
		job->census[(size_t)y * (size_t)job->picture->width + (size_t)x] =
			isnan(*middle) ? CENSUS_BLANK : bits;
	}
}

struct choosing {
	const struct stereo_sums *sums;
	const struct plane *disparity;
};

/* Between whole disparities, by a parabola. */
static void
choose_row(const void *context, int y)
{
	const struct choosing *job = context;
	const int count = job->sums->count;

	for (int x = 0; x < job->disparity->width; x++) {
		const int16_t *sums =
			job->sums->sums + ((ptrdiff_t)y * job->disparity->width + x) * count;
		int best = 0;

		for (int d = 1, least = sums[0]; d < count; d++)
			if (sums[d] < least)
				least = sums[best = d];
		const int below = sums[best > 0 ? best - 1 : 1],
			  above = sums[best + 1 < count ? best + 1 : best - 1];

		plane_row(job->disparity, y)[x] =
			isnan(plane_row(job->sums->picture, y)[x])
				? NAN
				: (float)(job->sums->least + best) +
					  (float)(below - above) /
						  (float)(2 * (below + above - 2 * sums[best]) + 1);
	}
}

/* Each of a pair that agrees keeps the other, so one side can be struck out before the other is. */
static void
check_row(const void *context, int y)
{
	const struct plane *disparities = context;

	for (int side = 0; side < 2; side++)
		for (int x = 0; x < disparities->width; x++) {
			float *own = plane_row(&disparities[side], y) + x;
			const float there = (float)x + 0.5f + (side ? *own : -*own);

			if (!(there >= 0 && there < (float)disparities->width &&
			      fabsf(plane_row(&disparities[!side], y)[(int)there] - *own) <=
			              AGREEING))
				*own = NAN;
		}
}

bool
stereo_match(struct plane disparities[2], const struct plane pictures[2],
             const struct stereo_params *params, struct error *err)
{
	const int width = pictures->width, height = pictures->height,
		  count = (params->most - params->least) / STEREO_RUN * STEREO_RUN + STEREO_RUN;
	const size_t pixels = (size_t)width * (size_t)height;
	uint64_t *census = memory_new(2 * pixels, sizeof *census, err);
	int16_t *sums = census ? memory_new(pixels, (size_t)count * sizeof *sums, err) : NULL;

	if (sums && planes_resize(disparities, 2, width, height, err)) {
		each_row(params->threads, height, count_row,
		         &(struct counting){&pictures[0], census});
		each_row(params->threads, height, count_row,
		         &(struct counting){&pictures[1], census + pixels});
		for (size_t side = 0; side < 2; side++) {
			const struct stereo_sums job = {width,
			                                height,
			                                params->least,
			                                count,
			                                census + side * pixels,
			                                census + (1 - side) * pixels,
			                                side ? 1 : -1,
			                                &pictures[side],
			                                sums,
			                                NULL};

			if (SIMD_PICK(stereo_add_paths)(&job, err))
				each_row(params->threads, height, choose_row,
				         &(struct choosing){&job, &disparities[side]});
		}
	}
	if (!error_failed(err))
		each_row(params->threads, height, check_row, disparities);
	free(census);
	free(sums);
	return !error_failed(err);
}

bool
stereo_choose(struct plane *choices, const struct plane *picture, const uint8_t *costs, int count,
              int threads, struct error *err)
{
	const size_t pixels = (size_t)picture->width * (size_t)picture->height;
	const struct stereo_sums job = {
		.width = picture->width,
		.height = picture->height,
		.count = count,
		.sign = 1,
		.picture = picture,
		.sums = memory_new(pixels, (size_t)count * sizeof *job.sums, err),
		.costs = costs};

	if (job.sums && planes_resize(choices, 1, job.width, job.height, err) &&
	    SIMD_PICK(stereo_add_paths)(&job, err))
		each_row(threads, job.height, choose_row, &(struct choosing){&job, choices});
	free(job.sums);
	return !error_failed(err);
}
