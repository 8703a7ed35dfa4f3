/*
 * Linear light to 8-bit sRGB, exactly rounded, in one table look-up a sample.
 *
 * The high half of a float picks a bucket so narrow that the code steps up at most once within it.
 * The bucket's entry holds its first code in the high half, and in the low half a bias that makes
 * the float's own low half carry into the code just where that step falls.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/simd.h"

enum {
	QUANTIZE_SHIFT = 16,
	QUANTIZE_LOW_HALF = (1 << QUANTIZE_SHIFT) - 1,
	QUANTIZE_FIRST_BUCKET = 0x3900, /* of 2^-13, which is still code 0 */
	QUANTIZE_LAST_BUCKET = 0x3f80,  /* of 1 */
};

struct quantize_table {
	int32_t entries[QUANTIZE_LAST_BUCKET - QUANTIZE_FIRST_BUCKET + 1];
};

void quantize_prepare(struct quantize_table *table);

/* Clips to [0, 1]. NaN becomes 0, and makes the result true. */
SIMD_DECLARE(bool, quantize_srgb,
             (const struct quantize_table *table, const float *linear, uint8_t *codes,
              size_t count));
