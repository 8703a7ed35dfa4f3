#include "math/noise.h"

#include <math.h>
#include <string.h>

/* The output function of SplitMix64 (Steele, Lea and Flood 2014). */
static uint64_t
scramble(uint64_t bits)
{
	bits += 0x9e3779b97f4a7c15U;
	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
	return bits ^ bits >> 31;
}

uint64_t
noise_seed(uint64_t seed, uint64_t number)
{
	return scramble(scramble(seed) ^ number);
}

uint64_t
noise_seed_bytes(uint64_t seed, const void *bytes, size_t count)
{
	for (size_t i = 0; i < count; i++)
		seed = noise_seed(seed, ((const uint8_t *)bytes)[i]);
	return seed;
}

double
noise_random(uint64_t seed, double x)
{
	const double whole = x == 0 ? 0 : floor(x); /* Minus zero has other bits. */
	uint64_t bits;

	memcpy(&bits, &whole, sizeof bits);
	return (double)(noise_seed(seed, bits) >> 11) * 0x1p-53;
}

/* Each whole number has a random line, which stays within -1 and 1 as far as its neighbours. */
static double
line_at(uint64_t seed, double whole, double x)
{
	const double height = 2 * noise_random(seed, whole) - 1;
	const double slope = 2 * noise_random(scramble(seed), whole) - 1;

	return height + slope * (1 - fabs(height)) * (x - whole);
}

/* The lines are blended by the quintic of Perlin (2002). */
double
noise_smooth(uint64_t seed, double x)
{
	const double whole = floor(x), part = x - whole;
	const double share = part * part * part * (10 + part * (6 * part - 15));

	return line_at(seed, whole, x) * (1 - share) + line_at(seed, whole + 1, x) * share;
}
