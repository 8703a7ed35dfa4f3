/* What the stages of the denoiser share. */
#pragma once

#include <stddef.h>

#include "base/error.h"
#include "base/simd.h"

/* The first plane of each part of a layer. A variance is of the mean, summed over its planes. */
enum { LIGHT_COLOR = 0, LIGHT_VARIANCE = 3, LIGHT_PLANES };
enum {
	GUIDE_ALBEDO = 0,
	GUIDE_NORMAL = 3,
	GUIDE_COVERAGE = 6,
	GUIDE_GLOW = 7,
	GUIDE_DEPTH = 10,
	GUIDE_OWED, /* the colour without the glow, which light times albedo should add up to */
	/* Of all before the depth, with glow as a share of 1 + itself. */
	GUIDE_VARIANCE = GUIDE_OWED + 3,
	GUIDE_PLANES,
};

/* Light is colour over this plus albedo, so that it stays in bounds on what is black. */
#define ALBEDO_FLOOR 0.05f

/* The columns of zeros on each side of a row: enough for the widest step and a whole vector. */
enum { LAYER_MARGIN = 32 };

/* Pictures of one number each, interleaved by rows. */
struct layer {
	float *values;
	size_t stride;
	int planes;
};

static inline float *
layer_row(const struct layer *layer, int plane, int y)
{
	return layer->values + LAYER_MARGIN +
	       layer->stride * ((size_t)y * (size_t)layer->planes + (size_t)plane);
}

struct denoise_job {
	int width, height, threads;
	int samples; /* in each pixel, but at most TRUSTED_SAMPLES */
	bool is_blurred;
	struct layer relayed; /* the share of each pixel's light that can be no glint */
	struct layer guide, light;

	/* Of the stage that is running. */
	struct layer next; /* takes the place of the layer that it is made from */
	int step;          /* between the pixels that are compared */
	float tolerance;   /* the squared difference, in variances, at which weight falls to 1/e */
};

/* From so many samples on, the halves alone tell the noise. */
enum { TRUSTED_SAMPLES = 16 };

/* Stages, for parallel_for over the rows of a job. These two make the next guide. */
SIMD_DECLARE(void, denoise_find_blur, (void *job, size_t row, int worker));
SIMD_DECLARE(void, denoise_smooth_guide, (void *job, size_t row, int worker));

/* Sets the colour of the light to what is owed, over the albedo. */
SIMD_DECLARE(void, denoise_divide, (void *job, size_t row, int worker));

/* These make the next light. The first also moves glints from what is owed to the glow. */
SIMD_DECLARE(void, denoise_tame, (void *job, size_t row, int worker));
SIMD_DECLARE(void, denoise_pool_variance, (void *job, size_t row, int worker));
SIMD_DECLARE(void, denoise_fit, (void *job, size_t row, int worker));

/* Changes the light, slowly across the picture, so that it adds up to what is owed. */
bool denoise_balance(const struct denoise_job *job, struct error *err);
