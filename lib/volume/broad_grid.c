/*
 * Each box is entered in the cubic cells that it covers. Boxes that would cover too many wait for
 * a coarser grid, in which they meet all the boxes so far.
 */
#include "math/order.h"
#include "volume/broad_parts.h"

enum { COARSER = 4 };

struct cell {
	int64_t x, y, z;
};

struct entry {
	struct cell cell;
	uint32_t item;
	bool is_new; /* it was too large for the grids before */
};

typedef LIST(struct entry) entries;

static double
longest_side(struct bounds box)
{
	return vec3_greatest(bounds_size(box));
}

static int64_t
step_of(double x, double side)
{
	return (int64_t)floor(clamp(x / side, -0x1p50, 0x1p50));
}

static struct cell
cell_of(struct vec3 at, double side)
{
	return (struct cell){step_of(at.x, side), step_of(at.y, side), step_of(at.z, side)};
}

static int
compare_cells(struct cell a, struct cell b)
{
	const int64_t difference = a.x != b.x ? a.x - b.x : a.y != b.y ? a.y - b.y : a.z - b.z;

	return (difference > 0) - (difference < 0);
}

/* In each cell the new come first. */
static int
by_cell(const void *first, const void *second)
{
	const struct entry *a = first, *b = second;

	return order_then(compare_cells(a->cell, b->cell), ORDER(b->is_new, a->is_new));
}

static bool
enter(entries *list, struct entry entry, struct bounds box, double side, struct error *err)
{
	const struct cell low = cell_of(box.low, side), high = cell_of(box.high, side);

	for (entry.cell.x = low.x; entry.cell.x <= high.x; entry.cell.x++)
		for (entry.cell.y = low.y; entry.cell.y <= high.y; entry.cell.y++)
			for (entry.cell.z = low.z; entry.cell.z <= high.z; entry.cell.z++)
				if (!list_push(list, entry, err))
					return false;
	return true;
}

/* Two boxes may share several cells. They are paired in the lowest. */
static bool
pair_in_cells(const struct broad_job *job, const entries *list, double side)
{
	const struct entry *end = list->items + list->count;

	for (const struct entry *a = list->items; a < end; a++)
		for (const struct entry *b = a + 1;
		     a->is_new && b < end && compare_cells(a->cell, b->cell) == 0; b++) {
			const struct bounds *x = &job->items[a->item].box,
					    *y = &job->items[b->item].box;

			if (broad_touch(x, y) &&
			    compare_cells(cell_of(bounds_meet(*x, *y).low, side), a->cell) == 0 &&
			    !broad_offer(job, a->item, b->item))
				return false;
		}
	return true;
}

/* Finds the pairs whose larger box is longer than `done`, and no longer than a cell. */
static bool
pair_level(const struct broad_job *job, entries *list, double done, double side)
{
	const broad_indices *bounded = &job->broad->bounded;

	list->count = 0;
	for (size_t i = 0; i < bounded->count; i++) {
		const struct bounds box = job->items[bounded->items[i]].box;
		const struct entry entry = {.item = bounded->items[i],
		                            .is_new = longest_side(box) > done};

		if (longest_side(box) <= side && !enter(list, entry, box, side, job->err))
			return false;
	}
	if (list->count == 0)
		return true;
	qsort(list->items, list->count, sizeof *list->items, by_cell);
	return pair_in_cells(job, list, side);
}

/* A cell that suits the smallest boxes that are longer than `done`; 0 if there are none. */
static double
next_side(const struct broad_job *job, double done)
{
	const broad_indices *bounded = &job->broad->bounded;
	double least = INFINITY;

	for (size_t i = 0; i < bounded->count; i++) {
		const double side = longest_side(job->items[bounded->items[i]].box);

		if (side > done)
			least = fmin(least, side);
	}
	return isfinite(least) ? fmax(COARSER * least, 1e-9) : 0;
}

bool
broad_by_grid(const struct broad_job *job)
{
	entries list = {0};
	double done = -1, side = next_side(job, done);

	while (side > 0 && pair_level(job, &list, done, side)) {
		done = side;
		side = next_side(job, done);
	}
	list_free(&list);
	return side == 0;
}
