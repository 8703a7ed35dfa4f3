#include "particles/fences.h"

/* Of a place's size, for what rounding to floats may do. */
#define SLACK 1e-6

static void
add_box(struct fences *fences, struct bounds box, double radius)
{
	const double margin = radius + SLACK * (vec3_length(box.low) + vec3_length(box.high));
	const struct bounds fence = bounds_widen(box, margin);

	vec3_store_floats(fences->boxes[fences->box_count].low, fence.low);
	vec3_store_floats(fences->boxes[fences->box_count++].high, fence.high);
}

static void
add_floor(struct fences *fences, const struct obstacle *plane, double radius)
{
	if (plane->speed > 0 || fences->floor_count == MOST_FENCES) {
		fences->is_open = true;
		return;
	}
	vec3_store_floats(fences->floors[fences->floor_count].up, plane->pose.y);
	fences->floors[fences->floor_count++].height =
		(float)(vec3_dot(plane->pose.y, plane->pose.origin) + radius +
	                SLACK * vec3_length(plane->pose.origin));
}

/* When there are too many, those that were declared together share a box. */
void
fences_build(struct fences *fences, const struct surroundings *surroundings, double radius)
{
	const size_t count = surroundings->boxes.count;
	const size_t each = (count + MOST_FENCES - 1) / MOST_FENCES;

	fences->box_count = fences->floor_count = 0;
	fences->is_open = false;
	for (size_t first = 0; first < count; first += each) {
		struct bounds box = BOUNDS_EMPTY;

		for (size_t i = first; i < first + each && i < count; i++)
			box = bounds_join(box, surroundings->boxes.items[i]);
		add_box(fences, box, radius);
	}
	for (size_t i = count; i < surroundings->obstacles.count; i++)
		add_floor(fences, &surroundings->obstacles.items[i], radius);
}
