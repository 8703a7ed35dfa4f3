#include "direct/pattern.h"

#include <math.h>
#include <stdint.h>

/* Steps of this share of a turn never line up (Vogel 1979). */
#define GOLDEN 0.6180339887498949

static long
common_divisor(long a, long b)
{
	return b == 0 ? a : common_divisor(b, a % b);
}

/*
 * A lattice, but for the count that edges use: an edge along a lattice's lines would show steps.
 * That table was annealed for the least error in the coverage of straight edges at all angles.
 */
static long
row_of(int column, int count)
{
	static const int rows[PATTERN_EDGE] = {6, 13, 0, 8, 4, 11, 15, 3,
	                                       7, 12, 1, 9, 5, 14, 2,  10};
	long stride = lrint(count * (1 - GOLDEN));

	if (count == PATTERN_EDGE)
		return rows[column];
	while (common_divisor(count, stride) != 1)
		stride--;
	return (column * stride + count / 3) % count;
}

/* One point in each of `count` rows and columns. */
void
pattern_in_pixel(int index, int count, float offset[2])
{
	offset[0] = (float)((index + 0.5) / count - 0.5);
	offset[1] = (float)(((double)row_of(index, count) + 0.5) / count - 0.5);
}

/* Each step is one to one on so many bits, and is repeated until the number is in range again. */
int
pattern_rank(int index, int count, enum pattern_use use)
{
	uint32_t bits = 2, rank = (uint32_t)index;

	while ((UINT32_C(1) << bits) < (uint32_t)count)
		bits++;
	do {
		for (uint32_t round = 1; round <= 3; round++) {
			rank = (rank * (8 * (round + use) + 2654435765U) + round * (use + 3)) &
			       ((UINT32_C(1) << bits) - 1);
			rank ^= rank >> (bits + 1) / 2;
		}
	} while (rank >= (uint32_t)count);
	return (int)rank;
}

static void
on_disc(double radius, double turns, float point[2])
{
	point[0] = (float)(radius * cos(2 * M_PI * turns));
	point[1] = (float)(radius * sin(2 * M_PI * turns));
}

void
pattern_on_lens(int index, int count, float point[2])
{
	on_disc(count > 1 ? sqrt((index + 0.5) / count) : 0, index * GOLDEN, point);
}

/* On a disc, ten stand on a ring just wide enough to hold it. A square has twelve on its rim. */
void
pattern_make_scouts(struct scouts *scouts)
{
	static const int order[4][4] = {
		{0, 10, 3, 6}, {5, 8, 13, 11}, {2, 15, 1, 9}, {12, 7, 4, 14}};

	for (int y = 0; y < 4; y++)
		for (int x = 0; x < 4; x++) {
			const int i = order[y][x], column = i % 4, row = i / 4;

			if (i < 10)
				on_disc(1.04, i / 10.0, scouts->on_disc[y][x]);
			else
				on_disc(i < 15 ? 0.52 : 0, i / 5.0 + 0.05, scouts->on_disc[y][x]);
			scouts->on_square[y][x][0] = (float)column / 1.5f - 1;
			scouts->on_square[y][x][1] = (float)row / 1.5f - 1;
		}
}

int
pattern_rays_for(double softness)
{
	return softness <= 0.5 ? 16 : softness <= 3 ? 32 : softness <= 8 ? 128 : PATTERN_MOST;
}
