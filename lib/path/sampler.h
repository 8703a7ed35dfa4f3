/*
 * Low-discrepancy samples, a pair at a time: Sobol's first two dimensions, shuffled and scrambled
 * by hashing (Burley 2020). Pixels take their blocks of one sequence in Morton's order, so their
 * errors cancel between neighbours too (Ahmed and Wonka 2020). For files named *_simd.c.
 */
#pragma once

#include "math/lanes_shuffle.h"

/* Pixels share a sequence within squares of this side. */
enum { SAMPLER_SIDE = 256 };

/* Each from 0 to under 1. */
struct pair {
	floats u, v;
};

/* Flips each bit by a hash of those below it (Laine and Karras 2011). */
static inline uints
sampler_scramble(uints x, uint32_t seed)
{
	x ^= x * 0x6c50b47cU;
	x = (x + seed) * (seed >> 16 | 1);
	x ^= x * 0xb82f1e52U;
	return x ^ x * 0x8d22f6e6U;
}

static inline uints
sampler_spread_bits(uints x)
{
	x = (x | x << 4) & 0x0f0f;
	x = (x | x << 2) & 0x3333;
	return (x | x << 1) & 0x5555;
}

/* What stands for one of a pixel's samples, of which there are at most 2^bits and 2^16. */
static inline uints
sampler_key(ints x, ints y, ints sample, int bits)
{
	const uints pixel = sampler_spread_bits((uints)x % SAMPLER_SIDE) |
	                    sampler_spread_bits((uints)y % SAMPLER_SIDE) << 1;

	return lanes_reverse_bits(pixel << bits | (uints)sample);
}

static inline floats
sampler_fraction(uints reversed)
{
	return lanes_to_float((ints)(lanes_reverse_bits(reversed) >> 8)) * 0x1p-24f;
}

static inline uints
sampler_shuffle(uints key, uint64_t seed)
{
	return lanes_reverse_bits(sampler_scramble(key, (uint32_t)seed));
}

/* The first of a pair, alone. */
static inline floats
sampler_single(uints key, uint64_t seed)
{
	return sampler_fraction(
		sampler_scramble(sampler_shuffle(key, seed), (uint32_t)(seed >> 32)));
}

/* Pairs of different seeds are independent. */
static inline struct pair
sampler_pair(uints key, uint64_t seed)
{
	const uints index = sampler_shuffle(key, seed);
	uints second = index;

	/* The second dimension's matrix is Pascal's triangle. */
	second ^= second >> 16;
	second ^= second >> 8 & 0x00ff00ff;
	second ^= second >> 4 & 0x0f0f0f0f;
	second ^= second >> 2 & 0x33333333;
	second ^= second >> 1 & 0x55555555;
	return (struct pair){sampler_fraction(sampler_scramble(index, (uint32_t)(seed >> 32))),
	                     sampler_fraction(sampler_scramble(
				     second, (uint32_t)(seed * 0x9e3779b97f4a7c15U >> 32)))};
}
