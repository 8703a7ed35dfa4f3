/* Resampling by any factor, with weights that are worked out once for each axis. */
#pragma once

#include <stdint.h>

#include "base/simd.h"
#include "plane/plane.h"

enum resample_kernel {
	RESAMPLE_TENT,  /* leaves pixels as they are at a factor of 1 */
	RESAMPLE_GAUSS, /* softer, but no pattern beats against the new pixels */
};

/* Empty when zeroed. */
struct resampling {
	int count, padded; /* of new pixels; and that rounded up to the widest vector */
	int taps;          /* a multiple of 4 */
	LIST(int32_t) firsts;
	LIST(float) weights; /* for each tap, those of all the new pixels */
};

/* The new pixels begin at `start` among the `known` old ones, and each is `step` of those wide. */
bool resampling_prepare(struct resampling *axis, enum resample_kernel kernel, int count, int known,
                        double start, double step, struct error *err);

enum { RESIZER_MOST_PERIOD = 3 };

struct resizer {
	struct resampling down;
	struct resampling across[RESIZER_MOST_PERIOD]; /* which the new rows take in turn, */
	int period;                                    /* over so many */
	struct plane between;
};

void resizer_free(struct resizer *resizer);

/* Gives `to` its size and values, but no padding. */
SIMD_DECLARE(bool, plane_resample,
             (struct plane * to, const struct plane *from, struct resizer *resizer, int threads,
              struct error *err));
#define plane_resample(...) SIMD_PICK(plane_resample)(__VA_ARGS__)
