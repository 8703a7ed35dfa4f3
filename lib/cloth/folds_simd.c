#include "cloth/folds.h"

#include "math/lanes3.h"

/* However tightly it is crushed, a knot finds no more pairs than this. */
enum { MOST_FOR_A_KNOT = 24 };

/*
 * In widths of a ball: how near two must have been cut to be let overlap, and how far outside it
 * they are watched.
 */
#define NEIGHBOURS 1.7f
#define WATCH 1.25f

/* The share of a ball's width by which two that overlap are parted for each search. */
#define EASING 0.05f

static struct lanes3
load_columns(const struct folds *folds, enum fold_column first, size_t i)
{
	return (struct lanes3){lanes_load(folds->columns[first].items + i),
	                       lanes_load(folds->columns[first + 1].items + i),
	                       lanes_load(folds->columns[first + 2].items + i)};
}

static struct lanes3
spread_columns(const struct folds *folds, enum fold_column first, size_t i)
{
	return (struct lanes3){lanes_of(folds->columns[first].items[i]),
	                       lanes_of(folds->columns[first + 1].items[i]),
	                       lanes_of(folds->columns[first + 2].items[i])};
}

static void
add_pairs(struct folds *folds, struct piece *const *pieces, uint32_t i, uint32_t first,
          unsigned bits, floats distances)
{
	const struct fold_knot *knots = folds->knots.items, *a = &knots[folds->grid.order.items[i]];

	for (; bits; bits &= bits - 1) {
		const uint32_t lane = (uint32_t)__builtin_ctz(bits);
		const struct fold_knot *b = &knots[folds->grid.order.items[first + lane]];

		folds->list.items[folds->list.count++] = (struct fold){
			{pieces[a->piece], pieces[b->piece]}, {a->knot, b->knot}, distances[lane]};
	}
}

static void
search_around(struct folds *folds, struct piece *const *pieces, uint32_t i, float seconds)
{
	const struct point_grid *grid = &folds->grid;
	const float *radii = folds->columns[FOLD_RADIUS].items,
		    *owners = folds->columns[FOLD_PIECE].items;
	const float place[3] = {grid->x.items[i], grid->y.items[i], grid->z.items[i]};
	const struct lanes3 rest = spread_columns(folds, FOLD_REST, i),
			    velocity = spread_columns(folds, FOLD_VELOCITY, i);
	const size_t full = folds->list.count + MOST_FOR_A_KNOT;
	struct point_run runs[POINT_GRID_MOST_RUNS];
	const int count = point_grid_near(grid, place[0], place[1], place[2], runs);

	for (const struct point_run *run = runs; run < runs + count; run++)
		for (uint32_t k = run->first > i ? run->first : i + 1;
		     k < run->end && folds->list.count < full; k += LANES) {
			const struct lanes3 apart =
				lanes3_sub((struct lanes3){lanes_load(grid->x.items + k),
			                                   lanes_load(grid->y.items + k),
			                                   lanes_load(grid->z.items + k)},
			                   lanes3_of(place));
			const struct lanes3 cut =
				lanes3_sub(load_columns(folds, FOLD_REST, k), rest);
			const struct lanes3 ahead = lanes3_scale(
				lanes3_sub(load_columns(folds, FOLD_VELOCITY, k), velocity),
				lanes_of(seconds));
			const floats width = lanes_load(radii + k) + radii[i];
			const floats share = lanes_clamp(
				-lanes3_dot(apart, ahead) / lanes3_dot(ahead, ahead), 0, 1);
			const struct lanes3 least = lanes3_step(apart, ahead, share);
			const ints are_strangers =
				(lanes3_dot(cut, cut) > NEIGHBOURS * NEIGHBOURS * width * width) |
				(lanes_load(owners + k) != owners[i]);
			const unsigned bits = lanes_bits(
				are_strangers &
				(lanes3_dot(least, least) < WATCH * WATCH * width * width) &
				(lanes_index() < (int32_t)(run->end - k)));

			if (bits)
				add_pairs(folds, pieces, i, k, bits,
				          lanes_min(width, lanes3_length(apart) + EASING * width));
		}
}

bool
SIMD(folds_search)(struct folds *folds, struct piece *const *pieces, float seconds,
                   struct error *err)
{
	for (uint32_t i = 0; i < folds->knots.count; i++) {
		const size_t room = folds->list.count + MOST_FOR_A_KNOT + LANES;

		if (room > folds->list.capacity && !list_reserve(&folds->list, room, err))
			return false;
		search_around(folds, pieces, i, seconds);
	}
	return true;
}
