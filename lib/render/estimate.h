/* A path-traced picture in two halves, whose difference tells how noisy it is. */
#pragma once

#include "shot/shot.h"

/* Each array has an item for each pixel. They hold sums until estimate_finish, and then means. */
struct estimate {
	int width, height;
	float (*halves[2])[4]; /* linear RGB and coverage, each from its own half of the samples */
	int *counts;           /* of the samples in both; the first half has any odd one */
	struct guide *guides[2]; /* of the same halves, or NULL */
	uint8_t *wanted;         /* whether a pixel is to have more samples */
};

/* Starts with no samples, and every pixel wanted. It must be freed, even after failure. */
bool estimate_open(struct estimate *estimate, int width, int height, bool with_guides,
                   struct error *err);

/* Notes that the wanted pixels have had so many more samples. */
void estimate_count(struct estimate *estimate, int samples);

/*
 * Stops wanting the pixels around which the noise, in the square root of brightness, is under the
 * level. False if none is left, or on error.
 */
bool estimate_narrow(struct estimate *estimate, double level, struct error *err);

/* Writes the mean of all samples, in 3 or 4 channels. With one sample, both halves become it. */
void estimate_finish(struct estimate *estimate, float *pixels, int channels);

void estimate_free(struct estimate *estimate);
