/*
 * A panorama made ready to light a scene without grain: its peaks taken out to be lamps, and the
 * rest blurred as each roughness reflects it. All is in the panorama's own space, and in RGB.
 */
#pragma once

#include "base/simd.h"
#include "shot/environment.h"

enum { DOME_LEVELS = 7, DOME_MOST_PEAKS = 4 };

/* Laid out as a panorama, and twice as wide as high. */
struct dome_map {
	int height;
	float (*texels)[4];
	float alpha; /* of the GGX lobe that it is blurred by; at 1 it is the irradiance over pi */
};

struct dome_peak {
	struct vec3 direction;
	struct vec3 color; /* as on a sun */
	double softness;   /* likewise */
};

/* Empty when zeroed. */
struct dome {
	uint64_t id, stamp;                  /* the panorama's */
	struct dome_map levels[DOME_LEVELS]; /* from sharp to matte */
	struct dome_peak peaks[DOME_MOST_PEAKS];
	int peak_count;
};

/* Does nothing if it was made from this picture. */
bool dome_update(struct dome *dome, const struct environment *panorama, int threads,
                 struct error *err);

void dome_free(struct dome *dome);

/* Fills in one row of `to` by blurring `from`, which is as large, and no higher than this. */
enum { DOME_HIGHEST_BLURRED = 64 };
SIMD_DECLARE(void, dome_blur_row, (struct dome_map * to, const struct dome_map *from, int row));
