/* Reading a view between its pixels, in exact integers. For files named *_simd.c. */
#pragma once

#include "base/simd.h"
#include "lightfield/view.h"
#include "math/lanes.h"

/* The weights of four pixels in a line, in 64ths, at each 16th of the way from the second on. */
static _Alignas(64) const int8_t lf_taps[16][4] = {
	{0, 64, 0, 0},    {-2, 63, 3, 0},   {-4, 62, 7, -1},  {-5, 59, 11, -1},
	{-6, 56, 16, -2}, {-6, 52, 21, -3}, {-6, 48, 26, -4}, {-6, 42, 32, -4},
	{-5, 37, 37, -5}, {-4, 32, 42, -6}, {-4, 26, 48, -6}, {-3, 21, 52, -6},
	{-2, 16, 56, -6}, {-1, 11, 59, -5}, {-1, 7, 62, -4},  {0, 3, 63, -2},
};

static inline ints
lf_clamp_lanes(ints x, int32_t high)
{
	return lanes_select_int(x > high, lanes_of_int(high), x & (x > 0));
}

/* Whether places follow one another, as they mostly do, so that plain loads can fetch them. */
static inline bool
lf_is_in_line(ints places)
{
	return !lanes_any(places - lanes_index() != places[0]);
}

#if LANES > 4
/* Each 16 bytes of one of these work on a pixel of their own. */
typedef long long lf_wide __attribute__((vector_size(4 * LANES)));

ALWAYS_INLINE lf_wide
lf_taps_at(ints sixteenths)
{
#if LANES == 16
	return _mm512_permutexvar_epi32((lf_wide)sixteenths, _mm512_load_si512(lf_taps));
#else
	return (lf_wide)lanes_gather_int((const int32_t *)lf_taps, sixteenths);
#endif
}

/* Four pixels from each of every fourth offset. */
ALWAYS_INLINE lf_wide
lf_load_runs(const struct lf_pixel *row, const int32_t *offsets, bool is_in_line)
{
	if (is_in_line) {
		lf_wide runs;

		memcpy(&runs, row + offsets[0], sizeof runs);
		return runs;
	}
#define LF_RUN(i) _mm_loadu_si128((const __m128i *)(row + offsets[i]))
#if LANES == 16
	const lf_wide two = _mm512_inserti32x4(_mm512_castsi128_si512(LF_RUN(0)), LF_RUN(4), 1);

	return _mm512_inserti32x4(_mm512_inserti32x4(two, LF_RUN(8), 2), LF_RUN(12), 3);
#else
	return _mm256_set_m128i(LF_RUN(4), LF_RUN(0));
#endif
}

/* Fills the first and the last 8 of each 16 bytes with two of its bytes; 0x80 picks a zero. */
ALWAYS_INLINE lf_wide
lf_spread_taps(lf_wide taps, int first, int last)
{
	const uint32_t twice = 0x10001;
	const ints order =
		lanes_select_int((lanes_index() & 2) == 0, lanes_of_int((int32_t)(twice * first)),
	                         lanes_of_int((int32_t)(twice * last)));

	return LANES_X86(shuffle_epi8)(taps, (lf_wide)order);
}

/* Filters every fourth lane from `lane` on, to two halves that are still to be added. */
ALWAYS_INLINE lf_wide
lf_cubic_halves(const struct lf_pixel *first, ptrdiff_t stride, const int32_t *offsets,
                lf_wide across, lf_wide down, int lane, bool is_in_line)
{
	const int pair = 0x100 + 0x404 * lane, high = 0x80 + 0x400 * lane;
	const lf_wide upper = lf_spread_taps(down, pair, pair),
		      lower = lf_spread_taps(down, pair + 0x202, pair + 0x202);
	const lf_wide a = lf_load_runs(first, offsets + lane, is_in_line),
		      b = lf_load_runs(first + stride, offsets + lane, is_in_line),
		      c = lf_load_runs(first + 2 * stride, offsets + lane, is_in_line),
		      d = lf_load_runs(first + 3 * stride, offsets + lane, is_in_line);
	const lf_wide left = LANES_X86(add_epi16)(
		LANES_X86(maddubs_epi16)(LANES_X86(unpacklo_epi8)(a, b), upper),
		LANES_X86(maddubs_epi16)(LANES_X86(unpacklo_epi8)(c, d), lower));
	const lf_wide right = LANES_X86(add_epi16)(
		LANES_X86(maddubs_epi16)(LANES_X86(unpackhi_epi8)(a, b), upper),
		LANES_X86(maddubs_epi16)(LANES_X86(unpackhi_epi8)(c, d), lower));

	return LANES_X86(add_epi16)(
		LANES_X86(mulhrs_epi16)(left, lf_spread_taps(across, high, high + 0x100)),
		LANES_X86(mulhrs_epi16)(right, lf_spread_taps(across, high + 0x200, high + 0x300)));
}

ALWAYS_INLINE lf_wide
lf_join_halves(lf_wide a, lf_wide b)
{
	return LANES_X86(mulhrs_epi16)(LANES_X86(add_epi16)(LANES_X86(unpacklo_epi64)(a, b),
	                                                    LANES_X86(unpackhi_epi64)(a, b)),
	                               LANES_X86(set1_epi16)(1 << 10));
}

ALWAYS_INLINE ints
lf_cubic_lanes(const struct lf_pixel *first, ptrdiff_t stride, const int32_t *offsets,
               lf_wide across, lf_wide down, bool is_in_line)
{
	return (ints)LANES_X86(packus_epi16)(
		lf_join_halves(
			lf_cubic_halves(first, stride, offsets, across, down, 0, is_in_line),
			lf_cubic_halves(first, stride, offsets, across, down, 1, is_in_line)),
		lf_join_halves(
			lf_cubic_halves(first, stride, offsets, across, down, 2, is_in_line),
			lf_cubic_halves(first, stride, offsets, across, down, 3, is_in_line)));
}
#else
/* What the wider versions must equal, to the bit. */
ALWAYS_INLINE int32_t
lf_cubic_pixel(const struct lf_pixel *first, ptrdiff_t stride, int right, int down)
{
	typedef uint8_t run __attribute__((vector_size(16)));
	typedef int16_t words __attribute__((vector_size(32)));
	typedef int16_t column __attribute__((vector_size(8)));
	words sums = {0};
	column columns[4];
	ints sum = lanes_of_int(16);

#pragma GCC unroll 4
	for (int y = 0; y < 4; y++) {
		run row;

		memcpy(&row, first + y * stride, sizeof row);
		sums += __builtin_convertvector(row, words) * (int16_t)lf_taps[down][y];
	}
	memcpy(columns, &sums, sizeof columns);
#pragma GCC unroll 4
	for (int x = 0; x < 4; x++)
		sum += (__builtin_convertvector(columns[x], ints) * lf_taps[right][x] + 64) >> 7;
	sum = lf_clamp_lanes(sum >> 5, 255);
	return sum[0] | sum[1] << 8 | sum[2] << 16;
}
#endif

/*
 * The colours at so many 16ths right of and below the pixels at these offsets. Red is the lowest
 * byte of each, and the highest means nothing.
 */
ALWAYS_INLINE ints
lf_cubic(const struct lf_pixel *pixels, ptrdiff_t stride, const int32_t offsets[LANES], ints right,
         ints down)
{
	const struct lf_pixel *first = pixels - stride - 1;
#if LANES > 4
	const lf_wide across = lf_taps_at(right), under = lf_taps_at(down);

	return lf_is_in_line(lanes_load_int(offsets))
	               ? lf_cubic_lanes(first, stride, offsets, across, under, true)
	               : lf_cubic_lanes(first, stride, offsets, across, under, false);
#else
	ints colors = {0};

	for (int i = 0; i < LANES; i++)
		colors[i] = lf_cubic_pixel(first + offsets[i], stride, right[i], down[i]);
	return colors;
#endif
}

static inline ints
lf_load_levels(const uint16_t *levels)
{
	uint16_t words __attribute__((vector_size(2 * LANES)));

	memcpy(&words, levels, sizeof words);
	return __builtin_convertvector(words, ints);
}

/* Places are offsets from the first. It may read one beyond each. */
static inline ints
lf_gather_levels(const uint16_t *levels, ints places)
{
	if (lf_is_in_line(places))
		return lf_load_levels(levels + places[0]);
#if LANES == 16
	return (ints)_mm512_i32gather_epi32((__m512i)places, levels, 2) & 0xffff;
#elif LANES == 8
	return (ints)_mm256_i32gather_epi32((const int *)levels, (__m256i)places, 2) & 0xffff;
#else
	return (ints){levels[places[0]], levels[places[1]], levels[places[2]], levels[places[3]]};
#endif
}
