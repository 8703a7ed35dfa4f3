/* How samples reach the picture. For files named *_simd.c. */
#pragma once

#include "math/lanes3.h"
#include "shot/shot.h"

/* Sums over a pass's samples. A sample that sees a hole, or a hidden sky, adds nothing to either.
 */
struct haul {
	struct lanes3 color; /* in the palette's channels */
	floats coverage;
};

/* Puts lanes `first` to `end` - 1 into row y, where lane 0 would be in column x. */
#define deposit SIMD(deposit)
void deposit(const struct shot *shot, const struct haul *sums, int x, int y, int first, int end);
