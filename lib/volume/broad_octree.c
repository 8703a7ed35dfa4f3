/* Space is cut in eight, again and again, and each box goes into every part that it touches. */
#include "volume/broad_parts.h"

enum { FEW = 12, DEEPEST = 48 };

/* The items of an octant are a run in a stack. Its high sides belong to its neighbours. */
struct octant {
	struct bounds box;
	size_t first, count;
};

static bool
owns(const struct bounds *box, struct vec3 at)
{
	return box->low.x <= at.x && at.x < box->high.x && box->low.y <= at.y &&
	       at.y < box->high.y && box->low.z <= at.z && at.z < box->high.z;
}

/* Two boxes may share several octants. They are paired in the lowest. */
static bool
pair_within(const struct broad_job *job, const broad_indices *stack, const struct octant *octant)
{
	const uint32_t *items = stack->items + octant->first;

	for (size_t i = 0; i < octant->count; i++)
		for (size_t j = 0; j < i; j++) {
			const struct bounds *a = &job->items[items[i]].box,
					    *b = &job->items[items[j]].box;

			if (broad_touch(a, b) && owns(&octant->box, bounds_meet(*a, *b).low) &&
			    !broad_offer(job, items[i], items[j]))
				return false;
		}
	return true;
}

static bool
fill_part(const struct broad_job *job, broad_indices *stack, const struct octant *whole, int corner,
          struct octant *part)
{
	const struct vec3 centre = bounds_centre(whole->box);

	*part = (struct octant){
		bounds_add((struct bounds){centre, centre}, bounds_corner(whole->box, corner)),
		stack->count, 0};
	if (!list_reserve(stack, stack->count + whole->count, job->err))
		return false;
	for (size_t i = whole->first; i < whole->first + whole->count; i++)
		if (broad_touch(&job->items[stack->items[i]].box, &part->box))
			stack->items[stack->count++] = stack->items[i];
	part->count = stack->count - part->first;
	return true;
}

static bool
descend(const struct broad_job *job, broad_indices *stack, const struct octant *whole, int depth)
{
	const size_t top = stack->count;
	struct octant parts[8];
	size_t work = 0;

	if (whole->count <= FEW || depth == DEEPEST)
		return pair_within(job, stack, whole);
	for (int corner = 0; corner < 8; corner++) {
		if (!fill_part(job, stack, whole, corner, &parts[corner]))
			return false;
		work += parts[corner].count * parts[corner].count;
	}

	/* Where the boxes are as large as the parts, cutting only makes more pairs to try. */
	const bool helps = work <= whole->count * whole->count * 3 / 2;

	for (int corner = 0; corner < 8 && helps; corner++)
		if (!descend(job, stack, &parts[corner], depth + 1))
			return false;
	stack->count = top;
	return helps || pair_within(job, stack, whole);
}

bool
broad_by_octree(const struct broad_job *job)
{
	broad_indices *stack = &job->broad->bounded;
	struct bounds box = BOUNDS_EMPTY;

	for (size_t i = 0; i < stack->count; i++)
		box = bounds_join(box, job->items[stack->items[i]].box);

	const double side =
		1.01 * vec3_length(bounds_size(box)) + 1e-9 * vec3_length(box.low) + 1e-30;

	box.high = vec3_add(box.low, vec3(side, side, side));
	return descend(job, stack, &(struct octant){box, 0, stack->count}, 0);
}
