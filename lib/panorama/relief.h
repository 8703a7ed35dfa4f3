/* How near the surfaces that a map's depths describe are to an eye that is somewhere else. */
#pragma once

#include "base/simd.h"
#include "panorama/vista.h"

/* Depths are cut off here, so that the sky too has a nearness. */
#define RELIEF_FURTHEST 1e8f

/* The rows of a relief are read a vector at a time, so it needs so many floats more. */
enum { RELIEF_SPARE = 16 };

/*
 * From a G-buffer. A pixel beside something much nearer has some of its colour, and is marked as
 * such a fringe by a minus sign.
 */
void relief_take_depths(float *depths, const struct image *image);

/*
 * Fills the relief, which has a float for each pixel of the eye's vista: one over the distance
 * along its ray, or 0 where the map shows nothing. The depths too need RELIEF_SPARE more.
 */
SIMD_DECLARE(void, relief_cast,
             (float *relief, const struct vista *eye, const struct vista *map,
              const float *depths));

/* Keeps the nearer of two reliefs in the first. */
void relief_merge(float *relief, const float *other, size_t count);

/* Each gap in a row takes the further of its two ends, since what was hidden is background. */
void relief_fill_row(float *row, int width);
