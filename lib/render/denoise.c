#include "render/denoise.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "render/denoise_job.h"

/* Numbers are cut to this size, so that their products stay finite. */
#define LARGEST 1e10f

#define G1 6.0f
#define G2 3.0f
#define G3 3.0f
#define F1 13.0f
#define F2 6.0f
#define F3 6.0f
#define F4 3.0f
#define F5 6.0f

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
	float color[3]; /* without the glow */
};

/* NaN becomes `least`. */
static inline float
bounded(float value, float least)
{
	return value > least ? value < LARGEST ? value : LARGEST : least;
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
		half.color[i] = bounded(color[i] - guide->glow[i], -LARGEST);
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
		const float gap = halves[1].color[i] - halves[0].color[i];
		const float color = halves[0].color[i] + share * gap, light = color * inverse;
		const float albedo_gap =
			halves[1].guide[GUIDE_ALBEDO + i] - halves[0].guide[GUIDE_ALBEDO + i];
		const float noise = (gap - light * albedo_gap) * inverse;

		layer_row(&job->owed, i, y)[x] = color;
		layer_row(&job->light, LIGHT_COLOR + i, y)[x] = light;
		sum += noise * noise;
	}
	layer_row(&job->light, LIGHT_VARIANCE, y)[x] = sum * share * (1 - share);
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
	const struct level levels[] = {{1, G1}, {2, G2}, {1, G3}};

	if (!open_layer(&job->next, job, GUIDE_PLANES, err))
		return false;
	remake(job, &job->guide, SIMD_PICK(denoise_find_blur), (struct level){0});
	for (size_t i = 0; i < COUNT_OF(levels); i++)
		remake(job, &job->guide, SIMD_PICK(denoise_smooth_guide), levels[i]);
	return true;
}

/* The last level clears up after the wide ones, which leave out a pixel here and there. */
static bool
clean_light(struct denoise_job *job, struct error *err)
{
	const struct level levels[] = {{1, F1}, {2, F2}, {4, F3}, {8, F4}, {1, F5}};

	if (!open_layer(&job->next, job, LIGHT_PLANES, err))
		return false;
	remake(job, &job->light, SIMD_PICK(denoise_tame), (struct level){0});
	remake(job, &job->light, SIMD_PICK(denoise_pool_variance), (struct level){0});
	for (size_t i = 0; i < COUNT_OF(levels); i++)
		remake(job, &job->light, SIMD_PICK(denoise_fit), levels[i]);
	return denoise_balance(job, err);
}

bool
denoise(const struct estimate *estimate, float *pixels, int channels, int threads,
        struct error *err)
{
	const int count = estimate->counts[0]; /* all are equal, unless all are trusted */
	struct denoise_job job = {.width = estimate->width,
	                          .height = estimate->height,
	                          .threads = threads,
	                          .samples = count < TRUSTED_SAMPLES ? count : TRUSTED_SAMPLES};
	struct exchange exchange = {.job = &job, .estimate = estimate, .channels = channels};

	exchange.pixels = pixels;
	if (open_layer(&job.guide, &job, GUIDE_PLANES, err) &&
	    open_layer(&job.light, &job, LIGHT_PLANES, err) &&
	    open_layer(&job.owed, &job, 3, err)) {
		parallel_for(threads, (size_t)job.height, split_row, &exchange);
		if (clean_guide(&job, err) && clean_light(&job, err))
			parallel_for(threads, (size_t)job.height, join_row, &exchange);
	}
	free(job.guide.values);
	free(job.light.values);
	free(job.owed.values);
	free(job.next.values);
	return !error_failed(err);
}
