/*
 * Blurring and resampling. Each of these reads a padded plane, and gives another its size, its
 * values and its padding. Beyond an edge, the nearest pixel repeats.
 */
#pragma once

#include "base/simd.h"
#include "plane/plane.h"

/* The widest Gaussian that is worked out at full size, in pixels. */
#define PLANE_WIDEST_BLUR (PLANE_BORDER / 3.0f)

/* The same weights across and then down, from the middle one out to `reach`, within the border. */
SIMD_DECLARE(bool, plane_convolve,
             (struct plane * to, const struct plane *from, const float *weights, int reach,
              int threads, struct error *err));
#define plane_convolve(...) SIMD_PICK(plane_convolve)(__VA_ARGS__)

/* Half the size, rounded up, under the kernel 1 3 3 1. */
SIMD_DECLARE(bool, plane_halve,
             (struct plane * to, const struct plane *from, int threads, struct error *err));
#define plane_halve(...) SIMD_PICK(plane_halve)(__VA_ARGS__)

/* Bilinearly, 2^halvings times as large. The size is at most that. */
SIMD_DECLARE(bool, plane_enlarge,
             (struct plane * to, const struct plane *from, int halvings, int width, int height,
              int threads, struct error *err));
#define plane_enlarge(...) SIMD_PICK(plane_enlarge)(__VA_ARGS__)

/* A Gaussian with this deviation. One beyond PLANE_WIDEST_BLUR is taken at a smaller size. */
bool plane_blur(struct plane *to, const struct plane *from, float sigma, int threads,
                struct error *err);

/* The middle one of each three rows' middles, which is nearly the median of nine. `to` has its
 * size. */
void plane_median(const struct plane *to, const struct plane *from);
