#include "render/denoise.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "math/least.h"
#include "render/denoise_job.h"

/* Numbers are cut to this size, so that their products stay finite. */
#define LARGEST 1e10f

/* Tolerances are those that gave the least error on a few rooms and still lifes. */
struct level {
	int step;
	float tolerance;
};

/* The two ends of the job. */
struct exchange {
	const struct denoise_job *job;
	const struct estimate *estimate;
	float *pixels;
	int channels;
};

/* One half of a pixel. */
struct half {
	float guide[GUIDE_VARIANCE];
};

/* NaN becomes `least`. */
static inline float
bounded(float value, float least)
{
	return clampf(value, least, LARGEST);
}

static inline struct half
half_at(const struct estimate *estimate, int which, size_t pixel)
{
	const struct guide *guide = &estimate->guides[which][pixel];
	const float *color = estimate->halves[which][pixel];
	struct half half;

	for (int i = 0; i < 3; i++) {
		half.guide[GUIDE_ALBEDO + i] = bounded(guide->albedo[i], 0);
		half.guide[GUIDE_NORMAL + i] = bounded(guide->normal[i], -1);
		half.guide[GUIDE_GLOW + i] = bounded(guide->glow[i], -LARGEST);
		half.guide[GUIDE_OWED + i] = bounded(color[i] - guide->glow[i], -LARGEST);
	}
	half.guide[GUIDE_COVERAGE] = color[3];
	half.guide[GUIDE_DEPTH] = bounded(guide->depth, 0);
	return half;
}

/* `share` is the second half's, of the samples. */
static inline void
split_guide(const struct denoise_job *job, int x, int y, const struct half halves[2], float share)
{
	float sum = 0;

	for (int i = 0; i < GUIDE_VARIANCE; i++) {
		const float gap = halves[1].guide[i] - halves[0].guide[i];
		const float mean = halves[0].guide[i] + share * gap;
		const float counted = i < GUIDE_GLOW    ? gap
		                      : i < GUIDE_DEPTH ? gap / (1 + fabsf(mean))
		                                        : 0;

		layer_row(&job->guide, i, y)[x] = mean;
		sum += counted * counted;
	}
	layer_row(&job->guide, GUIDE_VARIANCE, y)[x] = sum * share * (1 - share);
}

/* As far as the halves differ because their albedos do, that is no noise in the light. */
static inline void
split_light(const struct denoise_job *job, int x, int y, const struct half halves[2], float share)
{
	float sum = 0;

	for (int i = 0; i < 3; i++) {
		const float inverse =
			1 / (layer_row(&job->guide, GUIDE_ALBEDO + i, y)[x] + ALBEDO_FLOOR);
		const float gap = halves[1].guide[GUIDE_OWED + i] - halves[0].guide[GUIDE_OWED + i];
		const float light = layer_row(&job->guide, GUIDE_OWED + i, y)[x] * inverse;
		const float albedo_gap =
			halves[1].guide[GUIDE_ALBEDO + i] - halves[0].guide[GUIDE_ALBEDO + i];
		const float noise = (gap - light * albedo_gap) * inverse;

		sum += noise * noise;
	}
	layer_row(&job->light, LIGHT_VARIANCE, y)[x] = sum * share * (1 - share);
}

static float
relayed_share(const struct estimate *estimate, size_t pixel)
{
	float relayed = 0, all = 1e-20f;

	for (int half = 0; half < 2; half++) {
		relayed += bounded(estimate->guides[half][pixel].relayed, 0);
		for (int i = 0; i < 3; i++)
			all += bounded(estimate->halves[half][pixel][i], 0);
	}
	return fminf(relayed / all, 1);
}

static void
split_row(void *context, size_t row, int worker)
{
	const struct exchange *exchange = context;
	const struct estimate *estimate = exchange->estimate;

	(void)worker;
	for (int x = 0; x < estimate->width; x++) {
		const size_t pixel = row * (size_t)estimate->width + (size_t)x;
		const struct half halves[] = {half_at(estimate, 0, pixel),
		                              half_at(estimate, 1, pixel)};
		const int count = estimate->counts[pixel], in_second = count / 2;
		const float share = (float)in_second / (float)count;

		layer_row(&exchange->job->relayed, 0, (int)row)[x] = relayed_share(estimate, pixel);
		split_guide(exchange->job, x, (int)row, halves, share);
		split_light(exchange->job, x, (int)row, halves, share);
	}
}

static void
join_row(void *context, size_t row, int worker)
{
	const struct exchange *exchange = context;
	const struct denoise_job *job = exchange->job;
	const int y = (int)row;
	float *pixel = exchange->pixels + row * (size_t)job->width * (size_t)exchange->channels;

	(void)worker;
	for (int x = 0; x < job->width; x++, pixel += exchange->channels) {
		for (int i = 0; i < 3; i++)
			pixel[i] = layer_row(&job->light, LIGHT_COLOR + i, y)[x] *
			                   (layer_row(&job->guide, GUIDE_ALBEDO + i, y)[x] +
			                    ALBEDO_FLOOR) +
			           layer_row(&job->guide, GUIDE_GLOW + i, y)[x];
		if (exchange->channels == 4)
			pixel[3] = layer_row(&job->guide, GUIDE_COVERAGE, y)[x];
	}
}

/* Rows lie an odd number of cache lines apart, so that they do not evict each other. */
static bool
open_layer(struct layer *layer, const struct denoise_job *job, int planes, struct error *err)
{
	enum { LINE = 16 };
	const size_t stride = ((size_t)(job->width + LAYER_MARGIN + LINE - 1) / LINE | 1) * LINE;

	free(layer->values);
	*layer = (struct layer){
		memory_new_aligned(stride * (size_t)planes * (size_t)job->height + LAYER_MARGIN,
	                           sizeof *layer->values, err),
		stride, planes};
	return layer->values != NULL;
}

static void
remake(struct denoise_job *job, struct layer *layer, parallel_task *stage, struct level level)
{
	const struct layer old = *layer;

	job->step = level.step;
	job->tolerance = level.tolerance;
	parallel_for(job->threads, (size_t)job->height, stage, job);
	*layer = job->next;
	job->next = old;
}

static bool
clean_guide(struct denoise_job *job, struct error *err)
{
	static const struct level sharp = {1, 20}, blurred[] = {{1, 30}, {2, 3}, {1, 3}};

	if (!open_layer(&job->next, job, GUIDE_PLANES, err))
		return false;
	remake(job, &job->guide, SIMD_PICK(denoise_find_blur), (struct level){0});
	for (size_t i = 0; i < (job->is_blurred ? COUNT_OF(blurred) : 1); i++)
		remake(job, &job->guide, SIMD_PICK(denoise_smooth_guide),
		       job->is_blurred ? blurred[i] : sharp);
	return true;
}

/* The last level clears up after the wide ones, which leave out a pixel here and there. */
static bool
clean_light(struct denoise_job *job, struct error *err)
{
	static const struct level levels[] = {{1, 11}, {2, 6}, {4, 9}, {8, 5}, {1, 4}};

	if (!open_layer(&job->next, job, LIGHT_PLANES, err))
		return false;
	parallel_for(job->threads, (size_t)job->height, SIMD_PICK(denoise_divide), job);
	remake(job, &job->light, SIMD_PICK(denoise_tame), (struct level){0});
	remake(job, &job->light, SIMD_PICK(denoise_pool_variance), (struct level){0});
	for (size_t i = 0; i < COUNT_OF(levels); i++)
		remake(job, &job->light, SIMD_PICK(denoise_fit), levels[i]);

	return denoise_balance(job, err);
}

bool
denoise(const struct estimate *estimate, bool is_blurred, float *pixels, int channels, int threads,
        struct error *err)
{
	const int count = estimate->counts[0]; /* all are equal, unless all are trusted */
	struct denoise_job job = {.width = estimate->width,
	                          .height = estimate->height,
	                          .threads = threads,
	                          .is_blurred = is_blurred,
	                          .samples = count < TRUSTED_SAMPLES ? count : TRUSTED_SAMPLES};
	struct exchange exchange = {.job = &job, .estimate = estimate, .channels = channels};

	exchange.pixels = pixels;
	if (open_layer(&job.relayed, &job, 1, err) &&
	    open_layer(&job.guide, &job, GUIDE_PLANES, err) &&
	    open_layer(&job.light, &job, LIGHT_PLANES, err)) {
		parallel_for(threads, (size_t)job.height, split_row, &exchange);
		if (clean_guide(&job, err) && clean_light(&job, err))
			parallel_for(threads, (size_t)job.height, join_row, &exchange);
	}
	free(job.relayed.values);
	free(job.guide.values);
	free(job.light.values);
	free(job.next.values);
	return !error_failed(err);
}
