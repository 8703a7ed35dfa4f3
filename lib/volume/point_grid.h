/* Points sorted into cells, so that each one's neighbours are found in constant time. */
#pragma once

#include <stdint.h>

#include "base/memory.h"

/* Vector loads may run this far past the last point, where they find points that are far away. */
enum { POINT_GRID_SPARE = 16, POINT_GRID_MOST_RUNS = 18 };

/* Empty when zeroed. The first four lists are in one order, in which near points are close. */
struct point_grid {
	LIST(float) x, y, z;
	LIST(uint32_t) order; /* the place that each had when given */
	LIST(uint32_t) starts, buckets;
	float fineness; /* cells to a unit of length */
	uint32_t mask, row, layer;
};

/* Places in those lists, from `first` up to `end`. */
struct point_run {
	uint32_t first, end;
};

/* No more than so many places of a run, picked by chance, to bound the work in a throng. */
static inline struct point_run
point_run_sample(struct point_run run, uint32_t most, uint32_t chance)
{
	if (run.end - run.first <= most)
		return run;

	const uint32_t first = run.first + chance % (run.end - run.first - most + 1);

	return (struct point_run){first, first + most};
}

/* Point i is x[i × stride], and so on. Builds it afresh in linear time, keeping the memory. */
bool point_grid_build(struct point_grid *grid, const float *x, const float *y, const float *z,
                      size_t stride, size_t count, float reach, struct error *err);

/*
 * Runs that hold every point within `reach` of a place just once, along with others. Returns how
 * many. Several threads may call it at once.
 */
int point_grid_near(const struct point_grid *grid, float x, float y, float z,
                    struct point_run runs[POINT_GRID_MOST_RUNS]);

void point_grid_free(struct point_grid *grid);
