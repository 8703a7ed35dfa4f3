/* The bulk of the work on long packed arrays, a vector at a time. base64.h does the ends. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/simd.h"

/* Bytes go in groups of this many, which is 4/3 as many digits. */
enum { PACKING_GROUP = 48 };

/* Writes the base64 of so many groups. It may read 16 bytes past them. */
SIMD_DECLARE(void, packing_encode, (char *text, const unsigned char *bytes, size_t groups));

/* False if a character is no digit. It may spoil four bytes past the groups. */
SIMD_DECLARE(bool, packing_decode, (unsigned char *bytes, const char *text, size_t groups));

/* Whether no number is NaN, or of a size above the limit. */
SIMD_DECLARE(bool, packing_all_within, (const float *numbers, size_t count, float limit));
