/* Finding a corner of one photograph in another. */
#pragma once

#include "panorama/photo.h"

enum { PATCH_RIVALS = 3 };

/* The corners that look most alike, best first. The likeness is a correlation, or -1 for none. */
struct rivals {
	size_t corners[PATCH_RIVALS];
	float likeness[PATCH_RIVALS];
};

SIMD_DECLARE(struct rivals, patch_rivals, (const struct corner *corner, const struct photo *other));

/* In a plane's own places: a corner's centre, and the steps to the next pixel right and down. */
struct patch_place {
	float x, y, right[2], down[2];
};

/*
 * Slides the place to where the patch fits best, whatever its brightness and contrast (Lucas and
 * Kanade 1981). Returns how sure that is, up to 1; or 0 if it does not fit within a few pixels.
 */
SIMD_DECLARE(float, patch_track,
             (const struct plane *own, const struct corner *corner, const struct plane *other,
              struct patch_place *place));
