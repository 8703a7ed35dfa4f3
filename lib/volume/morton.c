#include "volume/morton.h"

#include <string.h>

enum { BITS = 10, STEPS = 1 << BITS, FEW = 48 };

bool
morton_resize(struct morton *morton, size_t count, struct error *err)
{
	if (!list_reserve(&morton->points, count, err) ||
	    !list_reserve(&morton->keys, count, err) || !list_reserve(&morton->spare, count, err))
		return false;
	morton->points.count = morton->keys.count = count;
	return true;
}

/* Puts two zeros after each of ten bits. */
static uint32_t
spread(uint32_t x)
{
	x = (x | x << 16) & 0x030000ff;
	x = (x | x << 8) & 0x0300f00f;
	x = (x | x << 4) & 0x030c30c3;
	return (x | x << 2) & 0x09249249;
}

/* Within the cube around these keys' points. */
static void
encode(const struct morton_point *points, struct radix_key *keys, size_t count)
{
	float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
	double side = 1e-300;

	for (size_t i = 0; i < count; i++)
#pragma GCC unroll 3
		for (int axis = 0; axis < 3; axis++) {
			const float x = points[keys[i].item].at[axis];

			low[axis] = x < low[axis] ? x : low[axis];
			high[axis] = x > high[axis] ? x : high[axis];
		}
	for (int axis = 0; axis < 3; axis++)
		side = fmax(side, (double)high[axis] - low[axis]);

	const double scale = (STEPS - 0.5) / side;

	for (size_t i = 0; i < count; i++) {
		const float *at = points[keys[i].item].at;

		keys[i].code = spread((uint32_t)(((double)at[0] - low[0]) * scale)) << 2 |
		               spread((uint32_t)(((double)at[1] - low[1]) * scale)) << 1 |
		               spread((uint32_t)(((double)at[2] - low[2]) * scale));
	}
}

static void
sort_few(struct radix_key *keys, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		const struct radix_key key = keys[i];
		size_t to = i;

		for (; to > 0 && keys[to - 1].code > key.code; to--)
			keys[to] = keys[to - 1];
		keys[to] = key;
	}
}

static void
sort_run(struct morton *morton, struct radix_key *keys, size_t count)
{
	encode(morton->points.items, keys, count);
	if (count <= FEW) {
		sort_few(keys, count);
		return;
	}
	radix_sort(morton->spare.items, keys, count, 3 * BITS);
	memcpy(keys, morton->spare.items, count * sizeof *keys);
}

void
morton_sort(struct morton *morton)
{
	for (size_t i = 0; i < morton->keys.count; i++)
		morton->keys.items[i].item = (uint32_t)i;
	sort_run(morton, morton->keys.items, morton->keys.count);
}

uint32_t
morton_split(struct morton *morton, uint32_t first, uint32_t count)
{
	struct radix_key *keys = morton->keys.items + first;

	if (keys[0].code == keys[count - 1].code)
		sort_run(morton, keys, count);
	if (keys[0].code == keys[count - 1].code)
		return count / 2;

	const uint32_t bit =
		UINT32_C(1) << 31 >> __builtin_clz(keys[0].code ^ keys[count - 1].code);
	uint32_t last_before = 0;

	for (uint32_t left = count; left > 1; left -= left / 2)
		last_before += keys[last_before + left / 2].code & bit ? 0 : left / 2;
	return last_before + 1;
}

void
morton_free(struct morton *morton)
{
	list_free(&morton->points);
	list_free(&morton->keys);
	list_free(&morton->spare);
}
