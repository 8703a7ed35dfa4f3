/*
 * The tooth of paper, which goes with the things drawn on it. It is blended from overlapping scraps
 * of one sheet, in such a way that its contrast is the same everywhere.
 */
#pragma once

#include "npr/spread.h"

enum { GRAIN_SHEET = 256 };

struct scrap {
	float x, y;
	uint32_t seed;
};

struct grain {
	struct plane tooth; /* with a mean of 0 and a deviation of about 1 */

	struct plane sheet;
	float size, spacing; /* of its bumps and its scraps, in pixels */
	LIST(struct scrap) scraps;
	struct spread spread;
	uint32_t births;
};

/* Uses the subject's scratch. */
bool grain_update(struct grain *grain, struct subject *subject, float size, struct error *err);

SIMD_DECLARE(void, grain_blend, (const struct grain *grain, const struct subject *subject));

void grain_free(struct grain *grain);

/* How far a scrap reaches. */
static inline float
grain_reach(const struct grain *grain)
{
	return 1.12f * grain->spacing;
}
