/* What the methods of the broad phase share. Each pairs the items in `bounded`, in any order. */
#pragma once

#include "volume/broad.h"

struct broad_job {
	struct broad *broad;
	const struct broad_item *items;
	struct error *err;
};

/* As bounds_touch, but with no branches to guess wrong. */
static inline bool
broad_touch(const struct bounds *a, const struct bounds *b)
{
	return (a->low.x <= b->high.x) & (b->low.x <= a->high.x) & (a->low.y <= b->high.y) &
	       (b->low.y <= a->high.y) & (a->low.z <= b->high.z) & (b->low.z <= a->high.z);
}

/* Lists two items, if they are a pair. False on error. */
bool broad_offer(const struct broad_job *job, uint32_t a, uint32_t b);

bool broad_by_grid(const struct broad_job *job);
bool broad_by_octree(const struct broad_job *job);
