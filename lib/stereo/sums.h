/* What the two halves of stereo matching share. */
#pragma once

#include <stdint.h>

#include "base/simd.h"
#include "stereo/match.h"

/* No census has its top bit set. */
#define CENSUS_BLANK UINT64_MAX

struct stereo_sums {
	int width, height;
	int least, count;            /* of the disparities; a multiple of the run */
	const uint64_t *own, *other; /* a census for each pixel */
	int sign;                    /* the other's x is this one's plus that times the disparity */
	const struct plane *picture;
	int16_t *sums;        /* for each pixel and disparity */
	const uint8_t *costs; /* the same; if not NULL, they stand in for the censuses */
};

/* Fills the sums with the costs of the best ways to each pixel from six directions. */
SIMD_DECLARE(bool, stereo_add_paths, (const struct stereo_sums *job, struct error *err));
