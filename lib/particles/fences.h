/* Rough bounds of the obstacles, to pick out the few particles that may meet one. */
#pragma once

#include "base/simd.h"
#include "soft/surroundings.h"

enum { MOST_FENCES = 32 };

struct fences {
	struct {
		float low[3], high[3];
	} boxes[MOST_FENCES];
	struct {
		float up[3], height;
	} floors[MOST_FENCES];
	size_t box_count, floor_count;
	bool is_open; /* nothing can be ruled out */
};

/* For balls of this radius, from the last seek to the end of the slice. */
void fences_build(struct fences *fences, const struct surroundings *surroundings, double radius);

/* Balls, and the ways that they go. Each array is padded for vector loads. */
struct journeys {
	const float *start[3], *way[3];
	size_t count;
};

/* Lists those that may cross a fence, and returns how many. The list needs the same padding. */
SIMD_DECLARE(size_t, fences_pick,
             (const struct fences *fences, const struct journeys *journeys, int32_t *picked));
