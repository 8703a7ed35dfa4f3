#include "panorama/relief.h"

#include "math/least.h"

#define STEP 0.8f /* a neighbour at less than this share of a depth is another thing */

static bool
is_fringe(const struct image *image, int x, int y, float depth)
{
	for (int row = y - (y > 0); row <= y + 1 && row < image->height; row++)
		for (int column = x - (x > 0); column <= x + 1 && column < image->width; column++)
			if (image->geometry.items[(ptrdiff_t)row * image->width + column].depth <
			    STEP * depth)
				return true;
	return false;
}

void
relief_take_depths(float *depths, const struct image *image)
{
	for (int y = 0, i = 0; y < image->height; y++)
		for (int x = 0; x < image->width; x++, i++) {
			const float given = image->geometry.items[i].depth;
			const float depth =
				given > 0 ? lesser(given, RELIEF_FURTHEST) : RELIEF_FURTHEST;

			depths[i] = is_fringe(image, x, y, depth) ? -depth : depth;
		}
}

void
relief_merge(float *relief, const float *other, size_t count)
{
	for (size_t i = 0; i < count; i++)
		relief[i] = greater(relief[i], other[i]);
}

void
relief_fill_row(float *row, int width)
{
	for (int x = 0; x < width; x++) {
		if (row[x] > 0)
			continue;
		int end = x;

		while (end < width && !(row[end] > 0))
			end++;
		const float left = x > 0 ? row[x - 1] : INFINITY,
			    right = end < width ? row[end] : INFINITY;
		const float further = end - x < width ? lesser(left, right) : 1 / RELIEF_FURTHEST;

		while (x < end)
			row[x++] = further;
	}
}
