#include "lightfield/predict.h"

#include "lightfield/cubic.h"

/* What a reference's weight is multiplied by where it shows the point, hides it, or ends. */
enum { SEEN = 32, HIDDEN = 2, OUTSIDE = 1 };

/* Where some pixels fall in one reference. */
struct landing {
	ints offset, right, down, weight;
};

static inline ints
shift_of(const struct lf_shift *shift, int axis, ints levels)
{
	return shift->base[axis] + (shift->span[axis] * levels >> 12);
}

/* The difference of levels that comes to a pixel and a half. */
static int
slack_of(const struct lf_shift *shift)
{
	return 96 * LF_LEVELS / (abs(shift->span[0]) + abs(shift->span[1]) + 1);
}

static inline struct landing
land(const struct lf_reference *reference, int slack, int left, int row, ints levels)
{
	const struct lf_view *view = reference->view;
	const ints free_x =
		(lanes_index() + left) * 16 + ((shift_of(&reference->there, 0, levels) + 2) >> 2);
	const ints free_y = row * 16 + ((shift_of(&reference->there, 1, levels) + 2) >> 2);
	const ints x = lf_clamp_lanes(free_x, 16 * (view->width - 1)),
		   y = lf_clamp_lanes(free_y, 16 * (view->height - 1));
	const ints found =
		lf_gather_levels(view->levels, ((y + 8) >> 4) * view->stride + ((x + 8) >> 4));
	const ints trust =
		lanes_select_int(found - levels > slack, lanes_of_int(HIDDEN), lanes_of_int(SEEN));

	return (struct landing){(y >> 4) * view->stride + (x >> 4), x & 15, y & 15,
	                        reference->weight * lanes_select_int((x == free_x) & (y == free_y),
	                                                             trust, lanes_of_int(OUTSIDE))};
}

/* Makes the weights add up to 256. Numbers this small divide as exactly in floats. */
static inline void
share_out(struct landing *landings, int count)
{
	ints total = {0}, rest = lanes_of_int(256);

	for (int i = 0; i < count; i++)
		total += landings[i].weight;
	for (int i = 1; i < count; i++) {
		landings[i].weight = lanes_to_int(lanes_to_float(256 * landings[i].weight) /
		                                  lanes_to_float(total));
		rest -= landings[i].weight;
	}
	landings[0].weight = rest;
}

static inline __attribute__((always_inline)) void
predict_row(const struct lf_view *view, const struct lf_references *from, int count, int y)
{
	struct lf_pixel *restrict row = lf_pixel_row(view, y);
	const ptrdiff_t stride = view->stride;
	const struct lf_pixel *pictures[LF_MOST_REFERENCES];
	int slacks[LF_MOST_REFERENCES];

	for (int i = 0; i < count; i++) {
		slacks[i] = slack_of(&from->items[i].there);
		pictures[i] = from->items[i].view->pixels;
	}
	for (int x = 0; x < view->width; x += LANES) {
		const ints levels = lf_load_levels(lf_level_row(view, y) + x);
		struct landing at[LF_MOST_REFERENCES];

		for (int i = 0; i < count; i++)
			at[i] = land(&from->items[i], slacks[i], x, y, levels);
		share_out(at, count);
		for (int lane = 0; lane < LANES; lane++) {
			lf_quad sum = {0};

#pragma GCC unroll 4
			for (int i = 0; i < count; i++)
				sum += at[i].weight[lane] *
				       lf_cubic(pictures[i] + at[i].offset[lane], stride,
				                at[i].right[lane], at[i].down[lane]);
			row[x + lane] = lf_pixel_of((sum + (1 << 19)) >> 20);
		}
	}
}

void
SIMD(lf_predict)(const struct lf_view *view, const struct lf_references *from)
{
	for (int y = 0; y < view->height; y++)
		if (from->count == 4)
			predict_row(view, from, 4, y);
		else if (from->count == 3)
			predict_row(view, from, 3, y);
		else if (from->count == 2)
			predict_row(view, from, 2, y);
		else if (from->count == 1)
			predict_row(view, from, 1, y);
		else
			for (int x = 0; x < view->width; x++)
				lf_pixel_row(view, y)[x] = (struct lf_pixel){{128, 128, 128, 255}};
}

/* Each place of `map` gets one more than the nearest level that lands on it, or 0. */
static void
throw_levels(uint16_t *restrict map, const struct lf_reference *reference)
{
	const struct lf_view view = *reference->view;
	const struct lf_shift shift = reference->back;

	memset(map, 0, (size_t)view.stride * (size_t)view.height * sizeof *map);
	for (int row = 0; row < view.height; row++)
		for (int left = 0; left < view.width; left += LANES) {
			const ints levels = lf_load_levels(lf_level_row(&view, row) + left),
				   column = lanes_index() + left;
			const ints x = column + ((shift_of(&shift, 0, levels) + 32) >> 6),
				   y = row + ((shift_of(&shift, 1, levels) + 32) >> 6);
			const ints lands = (column < view.width) & (x >= 0) & (x < view.width) &
			                   (y >= 0) & (y < view.height);
			const ints places = (y * view.stride + x) & lands,
				   marks = (levels + 1) & lands;

			for (int i = 0; i < LANES; i++)
				map[places[i]] = (uint16_t)lf_most(map[places[i]], marks[i]);
		}
}

/* Marks that agree are averaged. Otherwise the nearer hides the other. */
static void
merge_row(uint16_t *restrict row, const uint16_t *restrict other, int width, int slack)
{
	for (int left = 0; left < width; left += 16)
		for (int i = 0; i < 16; i++) {
			const int low = lf_least(row[left + i], other[left + i]),
				  high = lf_most(row[left + i], other[left + i]);

			row[left + i] =
				(uint16_t)((low > 0) & (high - low <= slack) ? (low + high) >> 1
			                                                     : high);
		}
}

/* Turns marks into levels. A gap takes the further of its two ends. */
static void
fill_row(uint16_t *row, int width)
{
	for (int x = 0; x < width; x++) {
		int end = x;

		while (end < width && row[end] == 0)
			end++;
		if (end > x) {
			const int before = x > 0 ? row[x - 1] : LF_LEVELS,
				  after = end < width ? row[end] - 1 : LF_LEVELS;

			while (x < end)
				row[x++] = (uint16_t)(lf_least(before, after) % LF_LEVELS);
		}
		if (x < width)
			row[x]--;
	}
}

void
SIMD(lf_carry_levels)(const struct lf_view *view, const struct lf_references *from)
{
	/* The colours are still to come, so their room is free. */
	uint16_t *second = (uint16_t *)view->pixels;

	throw_levels(view->levels, &from->items[0]);
	if (from->count > 1)
		throw_levels(second, &from->items[1]);
	for (int y = 0; y < view->height; y++) {
		if (from->count > 1)
			merge_row(lf_level_row(view, y), second + (ptrdiff_t)y * view->stride,
			          view->width, slack_of(&from->items[0].back));
		fill_row(lf_level_row(view, y), view->width);
	}
}
