/* Finding the disparity between two pictures whose rows show the same things. */
#pragma once

#include <stdint.h>

#include "plane/plane.h"

/* Disparities are taken so many at a time. A cost runs up to the bits of a census. */
enum { STEREO_RUN = 16, STEREO_WORST = 62 };

struct stereo_params {
	int least, most; /* what is at x on the left is looked for at x - disparity on the right */
	int threads;
};

/*
 * Semi-global matching (Hirschmüller 2008) of the census transform. The two padded planes of
 * brightness are of one size, with NaN where they show nothing. Gives each a plane of disparities,
 * which are NaN where the two do not agree. It takes two bytes for each pixel and disparity.
 */
bool stereo_match(struct plane disparities[2], const struct plane pictures[2],
                  const struct stereo_params *params, struct error *err);

/* The same where the range is not known, and in bounded memory: large pictures are matched smaller.
 */
bool stereo_match_any(struct plane disparities[2], const struct plane pictures[2], int threads,
                      struct error *err);

/*
 * The same choice among costs that the caller has found: for each pixel of the picture, `count` of
 * them, which is a multiple of the run. Choices count from 0, and fall between whole numbers.
 */
bool stereo_choose(struct plane *choices, const struct plane *picture, const uint8_t *costs,
                   int count, int threads, struct error *err);
