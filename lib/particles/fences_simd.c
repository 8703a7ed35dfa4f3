#include "particles/fences.h"

#include "math/lanes3.h"

static inline ints
overlaps(floats a, floats b, float low, float high)
{
	return (lanes_max(a, b) >= low) & (lanes_min(a, b) <= high);
}

static inline ints
may_cross(const struct fences *fences, struct lanes3 start, struct lanes3 end)
{
	const floats slack = 1e-6f * lanes3_largest(end);
	ints may = lanes_of_int(-(int32_t)fences->is_open);

	for (size_t i = 0; i < fences->box_count; i++) {
		const float *low = fences->boxes[i].low, *high = fences->boxes[i].high;

		may |= overlaps(start.x, end.x, low[0], high[0]) &
		       overlaps(start.y, end.y, low[1], high[1]) &
		       overlaps(start.z, end.z, low[2], high[2]);
	}
	for (size_t i = 0; i < fences->floor_count; i++)
		may |= lanes3_dot(end, lanes3_of(fences->floors[i].up)) - slack <=
		       fences->floors[i].height;
	return may;
}

size_t
SIMD(fences_pick)(const struct fences *fences, const struct journeys *journeys, int32_t *picked)
{
	size_t count = 0;

	for (size_t i = 0; i < journeys->count; i += LANES) {
		const struct lanes3 start = lanes3_load(journeys->start, i);
		const unsigned may = lanes_bits(
			may_cross(fences, start, lanes3_add(start, lanes3_load(journeys->way, i))) &
			(lanes_index() < (int32_t)(journeys->count - i)));

		lanes_store_int(picked + count, lanes_packing(may) + (int32_t)i);
		count += (size_t)__builtin_popcount(may);
	}
	return count;
}
