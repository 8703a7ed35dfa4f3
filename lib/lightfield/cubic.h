/* Reading a view between its pixels, in exact integers. For files named *_simd.c. */
#pragma once

#include "lightfield/view.h"
#include "math/lanes.h"

/* The four channels of one pixel. */
typedef int32_t lf_quad __attribute__((vector_size(16)));

/* The weights of four pixels in a line, in 64ths, at each 16th of the way from the second on. */
/* clang-format off */
#define LF_TAPS(ROW) \
	ROW(0, 64, 0, 0) ROW(-2, 63, 3, 0) ROW(-4, 62, 7, -1) ROW(-5, 59, 11, -1) \
	ROW(-6, 56, 16, -2) ROW(-6, 52, 21, -3) ROW(-6, 48, 26, -4) ROW(-6, 42, 32, -4) \
	ROW(-5, 37, 37, -5) ROW(-4, 32, 42, -6) ROW(-4, 26, 48, -6) ROW(-3, 21, 52, -6) \
	ROW(-2, 16, 56, -6) ROW(-1, 11, 59, -5) ROW(-1, 7, 62, -4) ROW(0, 3, 63, -2)
#define LF_ONCE(a, b, c, d) {a, b, c, d},
#define LF_EIGHT(a) a, a, a, a, a, a, a, a
#define LF_EIGHTFOLD(a, b, c, d) {LF_EIGHT(a), LF_EIGHT(b), LF_EIGHT(c), LF_EIGHT(d)},
/* clang-format on */

static const int8_t lf_taps[16][4] = {LF_TAPS(LF_ONCE)};

#if LANES > 4
static _Alignas(64) const int16_t lf_wide_taps[16][32] = {LF_TAPS(LF_EIGHTFOLD)};

static inline __m256i
lf_cubic_rows(const struct lf_pixel *first, ptrdiff_t stride, __m256i across, const int16_t *down)
{
	const __m256i by_channel = _mm256_broadcastsi128_si256(
		_mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
	const __m256i rows =
		_mm256_loadu2_m128i((const __m128i *)(first + stride), (const __m128i *)first);

	return _mm256_madd_epi16(
		_mm256_maddubs_epi16(_mm256_shuffle_epi8(rows, by_channel), across),
		_mm256_load_si256((const __m256i *)down));
}
#endif

/* 4096 times the colour at so many 16ths right of a pixel and below it. */
static inline lf_quad
lf_cubic(const struct lf_pixel *pixel, ptrdiff_t stride, int right, int down)
{
	const struct lf_pixel *first = pixel - stride - 1;
#if LANES > 4
	int32_t taps;

	memcpy(&taps, lf_taps[right], sizeof taps);
	const __m256i across = _mm256_set1_epi32(taps);
	const __m256i sum = _mm256_add_epi32(
		lf_cubic_rows(first, stride, across, lf_wide_taps[down]),
		lf_cubic_rows(first + 2 * stride, stride, across, lf_wide_taps[down] + 16));

	return (lf_quad)_mm256_castsi256_si128(sum) + (lf_quad)_mm256_extracti128_si256(sum, 1);
#else
	int16_t columns[16] = {0};
	lf_quad sum = {0};

	for (int y = 0; y < 4; y++) {
		const uint8_t *row = (const uint8_t *)(first + y * stride);

		for (int i = 0; i < 16; i++)
			columns[i] = (int16_t)(columns[i] + row[i] * lf_taps[down][y]);
	}
	for (size_t x = 0; x < 4; x++) {
		const int16_t *column = columns + 4 * x;

		sum += (lf_quad){column[0], column[1], column[2], column[3]} * lf_taps[right][x];
	}
	return sum;
#endif
}

/* Clips each channel. */
static inline struct lf_pixel
lf_pixel_of(lf_quad quad)
{
	struct lf_pixel pixel;
#ifdef LANES_X86
	const __m128i words = _mm_packs_epi32((__m128i)quad, (__m128i)quad);

	memcpy(&pixel, &(int32_t){_mm_cvtsi128_si32(_mm_packus_epi16(words, words))}, sizeof pixel);
#else
	for (int i = 0; i < 4; i++)
		pixel.color[i] = (uint8_t)lf_clamp(quad[i], 0, 255);
#endif
	return pixel;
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
#if LANES == 16
	return (ints)_mm512_i32gather_epi32((__m512i)places, levels, 2) & 0xffff;
#elif LANES == 8
	return (ints)_mm256_i32gather_epi32((const int *)levels, (__m256i)places, 2) & 0xffff;
#else
	return (ints){levels[places[0]], levels[places[1]], levels[places[2]], levels[places[3]]};
#endif
}

static inline ints
lf_clamp_lanes(ints x, int32_t high)
{
	return lanes_select_int(x > high, lanes_of_int(high), x & (x > 0));
}
