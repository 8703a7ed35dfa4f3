/*
 * The widest vectors of the instruction set that this file is compiled for: see base/simd.h.
 * Arithmetic and comparisons are the compiler's own; intrinsics are only here, in
 * lanes_shuffle.h and lanes_rows.h, and for 16-bit numbers in lightfield/cubic.h.
 */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/simd.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#if defined(__AVX512DQ__)
#define LANES 16
#define LANES_X86(operation) _mm512_##operation
#elif defined(__AVX2__)
#define LANES 8
#define LANES_X86(operation) _mm256_##operation
#elif defined(__x86_64__)
#define LANES 4
#define LANES_X86(operation) _mm_##operation
#else
#define LANES 4
#endif

typedef float floats __attribute__((vector_size(4 * LANES)));

/* Also the type of a comparison: -1 in each lane where it holds, and otherwise 0. */
typedef int32_t ints __attribute__((vector_size(4 * LANES)));

typedef uint32_t uints __attribute__((vector_size(4 * LANES)));

static inline floats
lanes_of(float x)
{
	return x - (floats){0};
}

static inline ints
lanes_of_int(int32_t x)
{
	return x - (ints){0};
}

/* 0, 1, 2 and so on. */
static inline ints
lanes_index(void)
{
	static const int32_t counting[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
	ints index;

	memcpy(&index, counting, sizeof index);
	return index;
}

/* Loads and stores need no alignment. */
static inline floats
lanes_load(const float *from)
{
	floats x;

	memcpy(&x, from, sizeof x);
	return x;
}

static inline ints
lanes_load_int(const int32_t *from)
{
	ints x;

	memcpy(&x, from, sizeof x);
	return x;
}

static inline void
lanes_store(float *to, floats x)
{
	memcpy(to, &x, sizeof x);
}

static inline void
lanes_store_int(int32_t *to, ints x)
{
	memcpy(to, &x, sizeof x);
}

static inline floats
lanes_gather(const float *table, ints index)
{
#if LANES == 16
	return _mm512_i32gather_ps((__m512i)index, table, 4);
#else
	floats x = {0};

	for (int i = 0; i < LANES; i++)
		x[i] = table[index[i]];
	return x;
#endif
}

static inline ints
lanes_gather_int(const int32_t *table, ints index)
{
#if LANES == 16
	return (ints)_mm512_i32gather_epi32((__m512i)index, table, 4);
#elif LANES == 8
	return (ints)_mm256_i32gather_epi32(table, (__m256i)index, 4);
#else
	return (ints){table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
#endif
}

/* Stores one byte a lane. Each must be from 0 to 255. */
static inline void
lanes_store_bytes(uint8_t *to, ints x)
{
#if LANES == 16
	const __m128i bytes = _mm512_cvtepi32_epi8((__m512i)x);
#elif LANES == 8
	const __m128i words = _mm_packs_epi32(_mm256_castsi256_si128((__m256i)x),
	                                      _mm256_extracti128_si256((__m256i)x, 1));
	const __m128i bytes = _mm_packus_epi16(words, words);
#elif defined(LANES_X86)
	const __m128i words = _mm_packs_epi32((__m128i)x, (__m128i)x);
	const __m128i bytes = _mm_packus_epi16(words, words);
#else
	const uint8_t bytes[] = {(uint8_t)x[0], (uint8_t)x[1], (uint8_t)x[2], (uint8_t)x[3]};
#endif
	memcpy(to, &bytes, LANES);
}

/* Stores the three low bytes of each lane, and may spoil four bytes after them all. */
static inline void
lanes_store_triples(uint8_t *to, ints x)
{
#if LANES > 4
	const __m128i order = _mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
	__m128i quarters[LANES / 4];

	memcpy(quarters, &x, sizeof x);
	for (size_t i = 0; i < LANES / 4; i++)
		_mm_storeu_si128((__m128i *)(to + 12 * i), _mm_shuffle_epi8(quarters[i], order));
#else
	for (size_t i = 0; i < LANES; i++)
		memcpy(to + 3 * i, &(int32_t){x[i]}, sizeof(int32_t));
#endif
}

static inline floats
lanes_to_float(ints x)
{
	return __builtin_convertvector(x, floats);
}

/* Rounds toward zero. */
static inline ints
lanes_to_int(floats x)
{
	return __builtin_convertvector(x, ints);
}

/* Bit i is set where lane i of the mask is. */
static inline unsigned
lanes_bits(ints mask)
{
#if LANES == 16
	return _mm512_movepi32_mask((__m512i)mask);
#elif defined(LANES_X86)
	return (unsigned)LANES_X86(movemask_ps)((floats)mask);
#else
	return (unsigned)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

static inline bool
lanes_any(ints mask)
{
	return lanes_bits(mask) != 0;
}

/* The first lane in which the mask holds; there must be one. */
static inline int
lanes_first(ints mask)
{
	return __builtin_ctz(lanes_bits(mask));
}

static inline ints
lanes_select_int(ints mask, ints yes, ints no)
{
	return (mask & yes) | (~mask & no);
}

static inline floats
lanes_select(ints mask, floats yes, floats no)
{
	return (floats)lanes_select_int(mask, (ints)yes, (ints)no);
}

/* x where the mask holds, and 0 elsewhere. */
static inline floats
lanes_keep(ints mask, floats x)
{
	return (floats)(mask & (ints)x);
}

/* Where a is NaN, both of these give b. */
static inline floats
lanes_min(floats a, floats b)
{
#ifdef LANES_X86
	return LANES_X86(min_ps)(a, b);
#else
	return lanes_select(a < b, a, b);
#endif
}

static inline floats
lanes_max(floats a, floats b)
{
#ifdef LANES_X86
	return LANES_X86(max_ps)(a, b);
#else
	return lanes_select(a > b, a, b);
#endif
}

/* NaN becomes `low`. */
static inline floats
lanes_clamp(floats x, float low, float high)
{
	return lanes_min(lanes_max(x, lanes_of(low)), lanes_of(high));
}

static inline floats
lanes_mix(floats a, floats b, floats share)
{
	return a + (b - a) * share;
}

/* From 0 at `low` to 1 at `high`, straight or eased. */
static inline floats
lanes_ramp(floats x, float low, float high)
{
	return lanes_clamp((x - low) * (1 / (high - low)), 0, 1);
}

static inline floats
lanes_ease(floats x, float low, float high)
{
	const floats share = lanes_ramp(x, low, high);

	return share * share * (3 - 2 * share);
}

static inline floats
lanes_abs(floats x)
{
	return (floats)((ints)x & INT32_MAX);
}

/* x, with its sign flipped wherever `sign` is negative. */
static inline floats
lanes_flip(floats x, floats sign)
{
	return (floats)((ints)x ^ ((ints)sign & INT32_MIN));
}

static inline floats
lanes_sqrt(floats x)
{
#ifdef LANES_X86
	return LANES_X86(sqrt_ps)(x);
#else
	return (floats){sqrtf(x[0]), sqrtf(x[1]), sqrtf(x[2]), sqrtf(x[3])};
#endif
}

/* 1 / sqrt(x) for positive x, within two units in the last place. */
static inline floats
lanes_inverse_sqrt(floats x)
{
#if LANES == 16
	const floats guess = _mm512_rsqrt14_ps(x);

	return guess * (1.5f - 0.5f * x * guess * guess);
#else
	return 1 / lanes_sqrt(x);
#endif
}

static inline floats
lanes_floor(floats x)
{
#if LANES > 4
	return LANES_X86(floor_ps)(x);
#else
	const floats whole = lanes_to_float(lanes_to_int(lanes_clamp(x, -0x1p23f, 0x1p23f)));

	return lanes_select(lanes_abs(x) < 0x1p23f, whole + lanes_to_float(whole > x), x);
#endif
}

static inline float
lanes_sum(floats x)
{
#if LANES == 16
	return _mm512_reduce_add_ps(x);
#elif LANES == 8
	const __m128 half = _mm256_castps256_ps128(x) + _mm256_extractf128_ps(x, 1);

	return (half[0] + half[2]) + (half[1] + half[3]);
#else
	float sum = 0;

	for (int i = 0; i < LANES; i++)
		sum += x[i];
	return sum;
#endif
}
