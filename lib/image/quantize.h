/*
 * Linear light to 8-bit codes under a curve, exactly rounded, in one table look-up a sample.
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
#include "color/transfer.h"

enum {
	QUANTIZE_SHIFT = 16,
	QUANTIZE_LOW_HALF = (1 << QUANTIZE_SHIFT) - 1,
	QUANTIZE_FIRST_BUCKET = 0x2b80, /* of 2^-40 */
	QUANTIZE_LAST_BUCKET = 0x3f80,  /* of 1 */
};

struct quantize_table {
	int32_t entries[QUANTIZE_LAST_BUCKET - QUANTIZE_FIRST_BUCKET + 1];
};

/* False for a curve that is too steep, near black or near white. */
bool quantize_prepare(struct quantize_table *table, struct transfer transfer);

/* A prepared table, for the caller to free. NULL on error, and for such a curve. */
struct quantize_table *quantize_table_new(struct transfer transfer, struct error *err);

/* Clips to [0, 1]. NaN becomes 0, and makes the result true. */
SIMD_DECLARE(bool, quantize_run,
             (const struct quantize_table *table, const float *linear, uint8_t *codes,
              size_t count));

/* The same from three channels, which may be read to a whole vector, into pixels. */
SIMD_DECLARE(void, quantize_rgb,
             (const struct quantize_table *table, const float *const linear[3], uint8_t *pixels,
              size_t count));

/* For 16 bits, straight lines across finer buckets keep within a tenth of a code. */
enum { CURVE_TABLE_SHIFT = 15, CURVE_TABLE_FIRST = 0x1f80 << 1, CURVE_TABLE_LAST = 0x3f80 << 1 };

struct curve_table {
	float codes[CURVE_TABLE_LAST - CURVE_TABLE_FIRST + 2]; /* from 2^-64 to 1, plus a half */
};

/* As the two above. */
bool curve_table_prepare(struct curve_table *table, struct transfer transfer);
struct curve_table *curve_table_new(struct transfer transfer, struct error *err);

/* In place, and to a whole vector. Truncating the results gives the codes. */
SIMD_DECLARE(void, curve_table_apply,
             (const struct curve_table *table, float *values, size_t count));
