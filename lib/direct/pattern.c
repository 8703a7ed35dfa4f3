#include "direct/pattern.h"

#include <math.h>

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
	static const int rows[PATTERN_FEWEST] = {6, 13, 0, 8, 4, 11, 15, 3,
	                                         7, 12, 1, 9, 5, 14, 2,  10};
	long stride = lrint(count * (1 - GOLDEN));

	if (count == PATTERN_FEWEST)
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

static void
on_disc(double radius, double turns, float point[2])
{
	point[0] = (float)(radius * cos(2 * M_PI * turns));
	point[1] = (float)(radius * sin(2 * M_PI * turns));
}

/* Ten on a ring just wide enough to hold the light, so as to meet the edge of any penumbra. */
static void
make_scouts(float scouts[4][4][2])
{
	static const int order[4][4] = {
		{0, 10, 3, 6}, {5, 8, 13, 11}, {2, 15, 1, 9}, {12, 7, 4, 14}};

	for (int y = 0; y < 4; y++)
		for (int x = 0; x < 4; x++) {
			const int i = order[y][x];

			on_disc(i < 10   ? 1.04
			        : i < 15 ? 0.52
			                 : 0,
			        i < 10 ? i / 10.0 : i / 5.0 + 0.05, scouts[y][x]);
		}
}

void
patterns_make(struct patterns *patterns)
{
	for (int grade = 0; grade < PATTERN_GRADES; grade++) {
		const int count = PATTERN_FEWEST << grade;

		for (int i = 0; i < count; i++) {
			struct pattern_ray *ray = &patterns->penumbra[grade][i];

			on_disc(sqrt((i + 0.5) / count), i * GOLDEN, ray->light);
			pattern_in_pixel(i * 7 % count, count, ray->pixel);
		}
	}
	make_scouts(patterns->scouts);
	for (int i = 0; i < PATTERN_SKY; i++) {
		const double height = 1 - (2 * i + 1.0) / PATTERN_SKY;
		float around[2];

		on_disc(sqrt(1 - height * height), i * GOLDEN, around);
		patterns->sky[i][0] = around[0];
		patterns->sky[i][1] = (float)height;
		patterns->sky[i][2] = around[1];
	}
}

int
pattern_grade(double softness)
{
	return softness <= 0.5 ? 0 : softness <= 3 ? 1 : softness <= 8 ? 2 : 3;
}
