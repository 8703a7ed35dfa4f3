/* What is known about the surroundings of a pixel, and its reduction to a short descriptor. */
#pragma once

#include <stdint.h>

#include "base/simd.h"
#include "plane/plane.h"

/*
 * The planes of one level of a pyramid, all of one size. The guide is A or B, and the result A' or
 * B'; each is luma and two of chroma. The broad ones are the lumas of the next level, enlarged.
 */
enum {
	ANALOGY_GUIDE = 0,
	ANALOGY_RESULT = 3,
	ANALOGY_BROAD_GUIDE = 6,
	ANALOGY_BROAD_RESULT,
	ANALOGY_PLANES
};

enum {
	ANALOGY_LUMA_TAPS = 25 + 9,
	ANALOGY_MOST_TAPS = 2 * ANALOGY_LUMA_TAPS + 4 * 9,
	ANALOGY_AXES = 32,
	ANALOGY_RUN = 64,
};

struct analogy_tap {
	int plane, right, down;
	float weight;
};

/* The taps start with those of the guide's luma, and then those of the result's. */
struct analogy_features {
	struct analogy_tap taps[ANALOGY_MOST_TAPS];
	int count;
	float means[ANALOGY_MOST_TAPS];
	float axes[ANALOGY_MOST_TAPS][ANALOGY_AXES]; /* principal components, times the weights */
	float filter[ANALOGY_LUMA_TAPS]; /* the linear one that best turns guide into result */
	float flat_gain;                 /* the sum of that filter, as it was learnt */
	float response; /* how far the result rises with the guide's mean around it */
};

/* One cache line. No distance between two of them overflows. */
struct analogy_descriptor {
	int16_t along[ANALOGY_AXES];
};

/* What a difference counts for. The first two add up to 1. */
struct analogy_weights {
	float guide, result;
	float tone, chroma; /* up to 1: a neighbourhood's mean, and its colour, beside its detail */
	bool guide_has_color, result_has_color;
};

/* Lays out the taps, and learns the rest from the padded planes of an example. */
bool analogy_features_learn(struct analogy_features *features, const struct plane *planes,
                            const struct analogy_weights *weights, struct error *err);

/* Keeps a share of the filter, and puts in its place so much of the bare response to tone. */
void analogy_features_temper(struct analogy_features *features, float share, float tone_share);

/* Describes `count` pixels of a row, from a multiple of ANALOGY_RUN on. */
SIMD_DECLARE(void, analogy_describe,
             (struct analogy_descriptor * to, const struct analogy_features *features,
              const struct plane *planes, int x, int y, int count));
#define analogy_describe(...) SIMD_PICK(analogy_describe)(__VA_ARGS__)

/* Fills and pads a plane of their size with the linearly filtered guide, less its mean. */
SIMD_DECLARE(void, analogy_predict,
             (const struct plane *to, const struct analogy_features *features,
              const struct plane *planes, int threads));
#define analogy_predict(...) SIMD_PICK(analogy_predict)(__VA_ARGS__)

static inline const float *
analogy_tap_at(const struct analogy_tap *tap, const struct plane *planes, int x, int y)
{
	return plane_row(&planes[tap->plane], y + tap->down) + x + tap->right;
}
