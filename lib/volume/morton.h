/* Points in their order along Morton's curve, which halves space along x, y and z in turn. */
#pragma once

#include <stdint.h>

#include "base/memory.h"
#include "base/radix.h"
#include "math/vec3.h"

struct morton_point {
	float at[3];
};

/* Empty when zeroed. */
struct morton {
	LIST(struct morton_point) points; /* by item */
	LIST(struct radix_key) keys, spare;
};

/* Makes room for so many points, which are then to be placed and sorted. */
bool morton_resize(struct morton *morton, size_t count, struct error *err);

static inline void
morton_place(struct morton *morton, size_t item, struct vec3 at)
{
	vec3_store_floats(morton->points.items[item].at, at);
}

/* The points must be finite. */
void morton_sort(struct morton *morton);

/*
 * How many of a run of two or more keys lie before the widest cut through them; never none or all.
 * A run that is too close together for the codes to tell apart is first sorted afresh.
 */
uint32_t morton_split(struct morton *morton, uint32_t first, uint32_t count);

void morton_free(struct morton *morton);
