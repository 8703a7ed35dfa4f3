/* The filters' work on each pixel. The planes that these write are left unpadded. */
#pragma once

#include "filter/layers.h"

/*
 * Sobel's gradient, as the root mean square over the colours, or that of a transparent picture's
 * alpha where it is greater. A step from 0 to 1 gives 1. The plane has the layers' size.
 */
SIMD_DECLARE(void, filter_sobel, (const struct plane *strength, const struct layers *layers));
#define filter_sobel(...) SIMD_PICK(filter_sobel)(__VA_ARGS__)

/* Takes away the share `amount` times `strength` of each colour, or at most all. */
SIMD_DECLARE(void, filter_darken,
             (const struct layers *layers, const struct plane *strength, float amount));
#define filter_darken(...) SIMD_PICK(filter_darken)(__VA_ARGS__)

/* Lightens where the relief is positive and darkens where it is negative. */
SIMD_DECLARE(void, filter_emboss,
             (const struct layers *layers, const struct plane *relief, float amount));
#define filter_emboss(...) SIMD_PICK(filter_emboss)(__VA_ARGS__)

/* Rounds each colour to one of so many even levels from 0 to 1. */
SIMD_DECLARE(void, filter_posterize, (const struct layers *layers, int levels, bool dither));
#define filter_posterize(...) SIMD_PICK(filter_posterize)(__VA_ARGS__)
