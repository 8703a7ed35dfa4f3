#include "volume/point_grid.h"

#include "math/least.h"

#include <string.h>

#include "math/noise.h"

#define FAR 1e18f
#define LAST_CELL 1e9f

static uint32_t
cell_of(const struct point_grid *grid, float x)
{
	const float held = clampf(x * grid->fineness, -LAST_CELL, LAST_CELL);
	const int32_t whole = (int32_t)held;

	return (uint32_t)(whole - ((float)whole > held));
}

/* Cells that follow each other along x have buckets that do. */
static uint32_t
bucket_of(const struct point_grid *grid, float x, float y, float z)
{
	return (cell_of(grid, x) + grid->row * cell_of(grid, y) + grid->layer * cell_of(grid, z)) &
	       grid->mask;
}

static bool
make_room(struct point_grid *grid, size_t count, struct error *err)
{
	size_t size = 256;

	while (size < 2 * count)
		size *= 2;

	/*
	 * Powers of the plastic number spread rows evenly, and keep any nine around a cell apart.
	 */
	grid->row = (uint32_t)(EVEN_STEP_X * (double)size) | 1;
	grid->layer = (uint32_t)(EVEN_STEP_Y * (double)size) | 1;
	grid->mask = (uint32_t)size - 1;
	grid->x.count = grid->y.count = grid->z.count = grid->order.count = count;
	return list_reserve(&grid->x, count + POINT_GRID_SPARE, err) &&
	       list_reserve(&grid->y, count + POINT_GRID_SPARE, err) &&
	       list_reserve(&grid->z, count + POINT_GRID_SPARE, err) &&
	       list_reserve(&grid->order, count + POINT_GRID_SPARE, err) &&
	       list_reserve(&grid->buckets, count, err) &&
	       list_reserve(&grid->starts, size + 2, err);
}

bool
point_grid_build(struct point_grid *grid, const float *x, const float *y, const float *z,
                 size_t stride, size_t count, float reach, struct error *err)
{
	if (!make_room(grid, count, err))
		return false;
	uint32_t *starts = grid->starts.items;

	grid->fineness = 1 / (reach > 1 / FAR ? reach : 1 / FAR);
	memset(starts, 0, ((size_t)grid->mask + 3) * sizeof *starts);
	for (size_t i = 0; i < count; i++) {
		grid->buckets.items[i] =
			bucket_of(grid, x[i * stride], y[i * stride], z[i * stride]);
		starts[grid->buckets.items[i] + 2]++;
	}
	for (size_t i = 2; i <= (size_t)grid->mask + 2; i++)
		starts[i] += starts[i - 1];
	for (size_t i = 0; i < count; i++) {
		const uint32_t place = starts[grid->buckets.items[i] + 1]++;

		grid->order.items[place] = (uint32_t)i;
		grid->x.items[place] = x[i * stride];
		grid->y.items[place] = y[i * stride];
		grid->z.items[place] = z[i * stride];
	}
	for (size_t i = count; i < count + POINT_GRID_SPARE; i++) {
		grid->x.items[i] = grid->y.items[i] = grid->z.items[i] = FAR;
		grid->order.items[i] = 0;
	}
	return true;
}

int
point_grid_near(const struct point_grid *grid, float x, float y, float z,
                struct point_run runs[POINT_GRID_MOST_RUNS])
{
	const uint32_t corner = bucket_of(grid, x, y, z) - 1 - grid->row - grid->layer;
	const uint32_t *starts = grid->starts.items, size = grid->mask + 1;
	int count = 0;

	for (uint32_t i = 0; i < 9; i++) {
		const uint32_t first =
			(corner + i % 3 * grid->row + i / 3 * grid->layer) & grid->mask;
		const uint32_t end = first + 3;

		runs[count] = (struct point_run){starts[first], starts[end < size ? end : size]};
		count += runs[count].first < runs[count].end;
		if (end > size && starts[end - size] > 0)
			runs[count++] = (struct point_run){0, starts[end - size]};
	}
	return count;
}

void
point_grid_free(struct point_grid *grid)
{
	list_free(&grid->x);
	list_free(&grid->y);
	list_free(&grid->z);
	list_free(&grid->order);
	list_free(&grid->starts);
	list_free(&grid->buckets);
}
