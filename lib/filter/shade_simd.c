#include "filter/shade.h"

#include "filter/dither.h"
#include "plane/sample.h"

/* The share of a relief's light and shade that shows on black, as the sheen of paint does. */
#define SHEEN 0.2f

struct shading {
	const struct layers *layers;
	const struct plane *plane;
	float amount;
	bool dither;
};

static inline floats
gradient_squared(const struct plane *plane, int x, int y)
{
	const float *middle = plane_row(plane, y) + x, *above = middle - plane->stride,
		    *below = middle + plane->stride;
	const floats falling = lanes_load(below + 1) - lanes_load(above - 1),
		     rising = lanes_load(above + 1) - lanes_load(below - 1);
	const floats across = falling + rising +
	                      2 * (lanes_load(middle + 1) - lanes_load(middle - 1)),
		     down = falling - rising + 2 * (lanes_load(below) - lanes_load(above));

	return across * across + down * down;
}

static void
sobel_row(const void *context, int y)
{
	const struct shading *job = context;
	const struct layers *layers = job->layers;
	const float share = 1 / (float)layers->colors;

	for (int x = 0; x < job->plane->width; x += LANES) {
		floats sum = {0};

		for (int c = 0; c < layers->colors; c++)
			sum += gradient_squared(&layers->planes[c], x, y) * share;
		if (layers->is_transparent)
			sum = lanes_max(sum,
			                gradient_squared(&layers->planes[layers->colors], x, y));
		plane_store(job->plane, x, y, lanes_sqrt(sum) * 0.25f);
	}
}

static void
darken_row(const void *context, int y)
{
	const struct shading job = *(const struct shading *)context;

	for (int c = 0; c < job.layers->colors; c++) {
		const struct plane color = job.layers->planes[c];

		for (int x = 0; x < color.width; x += LANES)
			plane_store(
				&color, x, y,
				plane_load(&color, x, y) *
					lanes_clamp(1 - job.amount * plane_load(job.plane, x, y), 0,
			                            1));
	}
}

static void
emboss_row(const void *context, int y)
{
	const struct shading job = *(const struct shading *)context;

	for (int c = 0; c < job.layers->colors; c++) {
		const struct plane color = job.layers->planes[c];

		for (int x = 0; x < color.width; x += LANES) {
			const floats value = plane_load(&color, x, y),
				     change = job.amount * plane_load(job.plane, x, y) *
			                      (SHEEN + (1 - SHEEN) * value);

			plane_store(&color, x, y,
			            lanes_max(value + change, lanes_min(value, lanes_of(0))));
		}
	}
}

static void
posterize_row(const void *context, int y)
{
	const struct shading job = *(const struct shading *)context;

	for (int c = 0; c < job.layers->colors; c++) {
		const struct plane color = job.layers->planes[c];

		for (int x = 0; x < color.width; x += LANES) {
			const floats steps = lanes_clamp(plane_load(&color, x, y), 0, 1) *
			                     job.amount,
				     threshold =
					     job.dither ? dither_thresholds(x, y) : lanes_of(0.5f);

			plane_store(&color, x, y,
			            lanes_to_float(lanes_to_int(steps + threshold)) / job.amount);
		}
	}
}

static void
run(row_task *task, struct shading job)
{
	each_row(job.layers->threads, job.layers->planes[0].height, task, &job);
}

void
SIMD(filter_sobel)(const struct plane *strength, const struct layers *layers)
{
	run(sobel_row, (struct shading){.layers = layers, .plane = strength});
}

void
SIMD(filter_darken)(const struct layers *layers, const struct plane *strength, float amount)
{
	run(darken_row, (struct shading){layers, strength, amount, false});
}

void
SIMD(filter_emboss)(const struct layers *layers, const struct plane *relief, float amount)
{
	run(emboss_row, (struct shading){layers, relief, amount, false});
}

void
SIMD(filter_posterize)(const struct layers *layers, int levels, bool dither)
{
	run(posterize_row, (struct shading){layers, NULL, (float)(levels - 1), dither});
}
