/* Sharp sampling of a picture that has four floats a pixel. For files named *_simd.c. */
#pragma once

#include <stddef.h>

#include "base/simd.h"
#include "math/lanes.h"
#include "math/quartet.h"

/* In pixels: so near to a row's middle is on it. */
#define COLORS_ON_ROW 1e-3f

/* Catmull and Rom's, for the pixels from one before to two after. */
static inline void
colors_weigh(floats weights[4], floats part)
{
	const floats rest = 1 - part, both = -0.5f * part * rest;

	weights[0] = both * rest;
	weights[3] = both * part;
	weights[1] = rest - 2 * weights[0] + weights[3];
	weights[2] = part - 2 * weights[3] + weights[0];
}

/* The same count of rows for every lane, from `first` on. */
ALWAYS_INLINE void
colors_add_rows(quartet sums[LANES], const quartet *first, ptrdiff_t stride, ints offset,
                const floats across[4], const floats *down, int rows, ints lanes)
{
	for (unsigned bits = lanes_bits(lanes); bits; bits &= bits - 1) {
		const int lane = __builtin_ctz(bits);
		const quartet *row = first + offset[lane];
		octet left = *(const octet *)row * down[0][lane],
		      right = *(const octet *)(row + 2) * down[0][lane];

#pragma GCC unroll 3
		for (int i = 1; i < rows; i++) {
			left += *(const octet *)(row + i * stride) * down[i][lane];
			right += *(const octet *)(row + i * stride + 2) * down[i][lane];
		}
		sums[lane] +=
			OCTET_LOW(left) * across[0][lane] + OCTET_HIGH(left) * across[1][lane] +
			OCTET_LOW(right) * across[2][lane] + OCTET_HIGH(right) * across[3][lane];
	}
}

/*
 * Adds to each lane's sum so much of the colour at its place, unless that share is 0. It reads two
 * pixels beyond the place each way, which must not be below 0. Places that keep to rows are quick.
 */
ALWAYS_INLINE void
colors_add(quartet sums[LANES], const quartet *first, ptrdiff_t stride, floats x, floats y,
           floats share)
{
	const ints column = lanes_to_int(x + 0.5f), row = lanes_to_int(y + (0.5f + COLORS_ON_ROW)),
		   offset = (row - 2) * (int32_t)stride + column - 2;
	const floats below = y + 0.5f - lanes_to_float(row);
	floats across[4], down[4];

	colors_weigh(across, x + 0.5f - lanes_to_float(column));
	if (!lanes_any((share != 0) & (below > COLORS_ON_ROW))) {
		colors_add_rows(sums, first + stride, stride, offset, across, &share, 1,
		                share != 0);
		return;
	}
	colors_weigh(down, below);
#pragma GCC unroll 4
	for (int i = 0; i < 4; i++)
		down[i] *= share;
	colors_add_rows(sums, first, stride, offset, across, down, 4, share != 0);
}
