/* The random numbers of marks. Each has a seed for life, and so always looks the same. */
#pragma once

#include <stdint.h>

/* A new seed, by two rounds of multiplying and folding. */
static inline uint32_t
chance_seed(uint32_t seed, uint32_t number)
{
	uint32_t bits = (seed ^ seed >> 15) + number * 0x9e3779b9U;

	bits = (bits ^ bits >> 16) * 0x7feb352dU;
	bits = (bits ^ bits >> 15) * 0x846ca68bU;
	return bits ^ bits >> 16;
}

/* From 0 up to 1. */
static inline float
chance_share(uint32_t seed, uint32_t number)
{
	return (float)(chance_seed(seed, number) >> 8) * 0x1p-24f;
}

/* From -1 up to 1. */
static inline float
chance_swing(uint32_t seed, uint32_t number)
{
	return 2 * chance_share(seed, number) - 1;
}

/* Wanders smoothly between those, about once in each unit of x, which is above -1000. */
static inline float
chance_wander(uint32_t seed, float x)
{
	const uint32_t whole = (uint32_t)(x + 1000);
	const float part = x + 1000 - (float)whole, first = chance_swing(seed, whole);

	return first + (chance_swing(seed, whole + 1) - first) * part * part * (3 - 2 * part);
}
