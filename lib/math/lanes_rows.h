/* Rows of four floats, read into lanes and written back. For files named *_simd.c. */
#pragma once

#include "math/lanes_shuffle.h"

/* The reverse of lanes_gather_rows. Where two rows are the same, either may win. */
static inline void
lanes_scatter_rows(float *const rows[LANES], const floats columns[4])
{
#ifdef LANES_X86
	const floats xy_low = LANES_X86(unpacklo_ps)(columns[0], columns[1]),
		     xy_high = LANES_X86(unpackhi_ps)(columns[0], columns[1]);
	const floats zw_low = LANES_X86(unpacklo_ps)(columns[2], columns[3]),
		     zw_high = LANES_X86(unpackhi_ps)(columns[2], columns[3]);
	const floats turned[4] = {LANES_X86(shuffle_ps)(xy_low, zw_low, 0x44),
	                          LANES_X86(shuffle_ps)(xy_low, zw_low, 0xee),
	                          LANES_X86(shuffle_ps)(xy_high, zw_high, 0x44),
	                          LANES_X86(shuffle_ps)(xy_high, zw_high, 0xee)};

#pragma GCC unroll 4
	for (size_t i = 0; i < 4; i++) {
#if LANES == 16
		_mm_storeu_ps(rows[i], _mm512_castps512_ps128(turned[i]));
		_mm_storeu_ps(rows[i + 4], _mm512_extractf32x4_ps(turned[i], 1));
		_mm_storeu_ps(rows[i + 8], _mm512_extractf32x4_ps(turned[i], 2));
		_mm_storeu_ps(rows[i + 12], _mm512_extractf32x4_ps(turned[i], 3));
#elif LANES == 8
		_mm256_storeu2_m128(rows[i + 4], rows[i], turned[i]);
#else
		_mm_storeu_ps(rows[i], turned[i]);
#endif
	}
#else
	for (size_t i = 0; i < 16; i++)
		rows[i / 4][i % 4] = columns[i % 4][i / 4];
#endif
}
