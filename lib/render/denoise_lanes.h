/* The denoiser's layers, a run of pixels at a time. For files named *_simd.c. */
#pragma once

#include "math/lanes3.h"
#include "render/denoise_job.h"

#define UNROLLED _Pragma("GCC unroll 16")

/* Added to whatever divides and may be zero. */
#define DENOISE_TINY 1e-20f

static inline floats
layer_load(const struct layer *layer, int plane, int x, int y)
{
	return lanes_load(layer_row(layer, plane, y) + x);
}

static inline struct lanes3
layer_load3(const struct layer *layer, int plane, int x, int y)
{
	return (struct lanes3){layer_load(layer, plane, x, y), layer_load(layer, plane + 1, x, y),
	                       layer_load(layer, plane + 2, x, y)};
}

static inline void
layer_store3(const struct layer *layer, int plane, int x, int y, struct lanes3 v)
{
	lanes_store(layer_row(layer, plane, y) + x, v.x);
	lanes_store(layer_row(layer, plane + 1, y) + x, v.y);
	lanes_store(layer_row(layer, plane + 2, y) + x, v.z);
}

/* Which lanes of the run that starts here are in the picture. */
static inline ints
denoise_inside(const struct denoise_job *job, int x)
{
	return (ints)((uints)(lanes_index() + x) < (uint32_t)job->width);
}

static inline bool
denoise_has_row(const struct denoise_job *job, int y)
{
	return y >= 0 && y < job->height;
}

/* Writes to the next layer, and leaves its margin zero. */
static inline void
denoise_put(const struct denoise_job *job, int plane, int x, int y, floats values)
{
	lanes_store(layer_row(&job->next, plane, y) + x,
	            lanes_keep(denoise_inside(job, x), values));
}

static inline void
denoise_put_light(const struct denoise_job *job, int x, int y, struct lanes3 color, floats variance)
{
	layer_store3(&job->next, LIGHT_COLOR, x, y, lanes3_keep(denoise_inside(job, x), color));
	denoise_put(job, LIGHT_VARIANCE, x, y, variance);
}

static inline floats
denoise_squared(struct lanes3 v)
{
	return lanes3_dot(v, v);
}

/* Much like exp(-distance), but it comes smoothly to 0 at 8. */
static inline floats
denoise_weight(floats distance)
{
	const floats root = lanes_max(1 - distance * 0.125f, lanes_of(0));
	const floats square = root * root, fourth = square * square;

	return fourth * fourth;
}
