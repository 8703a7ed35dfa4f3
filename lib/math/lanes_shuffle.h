/* Moving numbers between lanes, and bits within them. For files named *_simd.c. */
#pragma once

#include "math/lanes.h"

#ifdef LANES_X86
/* Every fourth row's four floats, side by side. */
static inline floats
lanes_load_quarters(const float *const *rows, size_t offset)
{
#define QUARTER(i) _mm_loadu_ps(rows[4 * (i)] + offset)
#if LANES == 16
	return _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_set_m128(QUARTER(1), QUARTER(0))),
	                          _mm256_set_m128(QUARTER(3), QUARTER(2)), 1);
#elif LANES == 8
	return _mm256_set_m128(QUARTER(1), QUARTER(0));
#else
	return QUARTER(0);
#endif
#undef QUARTER
}
#endif

/* Reads four floats from `offset` in each lane's own row. It is far quicker than four gathers. */
static inline void
lanes_gather_rows(floats columns[4], const float *const rows[LANES], size_t offset)
{
#ifdef LANES_X86
	const floats a = lanes_load_quarters(rows, offset),
		     b = lanes_load_quarters(rows + 1, offset),
		     c = lanes_load_quarters(rows + 2, offset),
		     d = lanes_load_quarters(rows + 3, offset);
	const floats ab_low = LANES_X86(unpacklo_ps)(a, b), ab_high = LANES_X86(unpackhi_ps)(a, b);
	const floats cd_low = LANES_X86(unpacklo_ps)(c, d), cd_high = LANES_X86(unpackhi_ps)(c, d);

	columns[0] = LANES_X86(shuffle_ps)(ab_low, cd_low, 0x44);
	columns[1] = LANES_X86(shuffle_ps)(ab_low, cd_low, 0xee);
	columns[2] = LANES_X86(shuffle_ps)(ab_high, cd_high, 0x44);
	columns[3] = LANES_X86(shuffle_ps)(ab_high, cd_high, 0xee);
#else
	for (size_t i = 0; i < 4; i++)
		columns[i] = (floats){rows[0][offset + i], rows[1][offset + i], rows[2][offset + i],
		                      rows[3][offset + i]};
#endif
}

/* The order for lanes_permute that brings the lanes in which the mask holds to the front. */
static inline ints
lanes_packing(unsigned bits)
{
#if LANES == 16
	return (ints)_mm512_maskz_compress_epi32((__mmask16)bits, (__m512i)lanes_index());
#else
	/* The places of the set bits in each number under 16, a byte each. */
	static const uint32_t places[16] = {0,     0,       1,       0x100,    2,     0x200,
	                                    0x201, 0x20100, 3,       0x300,    0x301, 0x30100,
	                                    0x302, 0x30200, 0x30201, 0x3020100};
#if LANES == 8
	const uint64_t upper = places[bits >> 4] + UINT64_C(0x4040404);

	return (ints)_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(
		(long long)(places[bits & 15] | upper << 8 * __builtin_popcount(bits & 15))));
#else
	return lanes_of_int((int32_t)places[bits]) >> 8 * lanes_index() & 3;
#endif
#endif
}

/* Lane i of the result is lane order[i] of x. */
static inline floats
lanes_permute(floats x, ints order)
{
#if LANES == 16
	return _mm512_permutexvar_ps((__m512i)order, x);
#elif LANES == 8
	return _mm256_permutevar8x32_ps(x, (__m256i)order);
#else
	return (floats){x[order[0]], x[order[1]], x[order[2]], x[order[3]]};
#endif
}

/* Three bytes in every four lanes, and in the fourth any byte. It may read 16 bytes. */
static inline ints
lanes_load_triples(const uint8_t *from)
{
#if LANES > 4
	const __m128i order = _mm_setr_epi8(0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0);

	return (ints)LANES_X86(cvtepu8_epi32)(
		_mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)from), order));
#else
	return (ints){from[0], from[1], from[2], 0};
#endif
}

static inline uints
lanes_reverse_bits(uints x)
{
#if LANES > 4
#if LANES == 16
#define SHUFFLE(table, index) (uints) _mm512_shuffle_epi8((__m512i)(table), (__m512i)(index))
#define REPEAT(...)                                                \
	(uints)                                                    \
	{                                                          \
		__VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__ \
	}
#else
#define SHUFFLE(table, index) (uints) _mm256_shuffle_epi8((__m256i)(table), (__m256i)(index))
#define REPEAT(...)                      \
	(uints)                          \
	{                                \
		__VA_ARGS__, __VA_ARGS__ \
	}
#endif
	const uints nibbles = REPEAT(0x0c040800, 0x0e060a02, 0x0d050901, 0x0f070b03);

	x = SHUFFLE(x, REPEAT(0x00010203, 0x04050607, 0x08090a0b, 0x0c0d0e0f));
	return SHUFFLE(nibbles << 4, x & 0x0f0f0f0f) | SHUFFLE(nibbles, x >> 4 & 0x0f0f0f0f);
#undef SHUFFLE
#undef REPEAT
#else
	x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
	x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
	x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
	x = (x & 0x00ff00ff) << 8 | (x >> 8 & 0x00ff00ff);
	return x << 16 | x >> 16;
#endif
}
