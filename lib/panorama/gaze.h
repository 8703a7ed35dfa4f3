/*
 * Where each pixel of a new picture falls in an atlas, and how wide its filter is there. It holds
 * for every picture with the same vista, so a film that is seen from one angle needs only one.
 */
#pragma once

#include "panorama/atlas.h"

/* Pixels are drawn in runs, which start at a multiple of GAZE_STEP. */
enum { GAZE_STEP = 16, GAZE_RUN = 256 };

/* For an eye that is not where the picture was taken. */
struct parallax {
	struct vec3 offset;  /* from there to the eye, in the world */
	const float *depths; /* as relief_take_depths gives them; or NULL, */
	double depth;        /* and then everything is this far away, or if it is 0 endlessly far */
	const float *relief; /* with depths: what the eye sees, as in relief.h */
};

struct gaze_aim {
	struct vista vista;           /* of the new picture, */
	int left, top, width, height; /* and the part of it that is wanted, which may wrap */
	struct parallax parallax;
	const int (*spans)[2]; /* if not NULL, each row needs only these columns of the part */
};

/* A pixel's code has a byte for each of these. A stretch of 0 to 255 stands for 1 to 2. */
enum { GAZE_LEVEL = 0, GAZE_STRETCH_X = 8, GAZE_STRETCH_Y = 16, GAZE_COVER = 24 };

/* Empty when zeroed. */
struct gaze {
	struct gaze_aim aim;
	size_t stride;
	LIST(float) x, y; /* in the level, from the corner of its border */
	LIST(int32_t) codes;
	LIST(float) trust; /* with depths: from 1 down to near 0, where the picture is blind */
	LIST(_Atomic uint8_t) tiles;
};

/* atlas_fill with the gaze's tiles must follow, for each picture. */
bool gaze_plan(struct gaze *gaze, const struct gaze_aim *aim, const struct atlas *atlas,
               int threads, struct error *err);

void gaze_free(struct gaze *gaze);

SIMD_DECLARE(void, gaze_plan_rows,
             (const struct gaze *gaze, const struct atlas *atlas, int top, int bottom));

/* Up to GAZE_RUN pixels, and any more that fill a step. What the picture does not show is clear. */
SIMD_DECLARE(void, gaze_draw,
             (rgba * to, const struct gaze *gaze, const struct atlas *atlas, int x, int y,
              int count));

/* The length of the run that starts at x and may go up to `end`. */
static inline int
gaze_run(int x, int end)
{
	return lesser_int(end - x, GAZE_RUN);
}
