#include "lightfield/predict.h"

#include <stdlib.h>

#include "lightfield/cubic.h"

/* What a reference's weight is multiplied by where it shows the point, hides it, or ends. */
enum { SEEN = 32, HIDDEN = 2, OUTSIDE = 1 };

/* Where some pixels fall in one reference. */
struct landing {
	int32_t offsets[LANES];
	ints right, down, weight;
};

/* So many pixels land before any is read, so that neither waits for the other. */
enum { RUN = 64 };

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

static inline void
land(struct landing *landing, const struct lf_reference *reference, int slack, int left, int row,
     ints levels)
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

	lanes_store_int(landing->offsets, (y >> 4) * view->stride + (x >> 4));
	landing->right = x & 15;
	landing->down = y & 15;
	landing->weight = reference->weight * lanes_select_int((x == free_x) & (y == free_y), trust,
	                                                       lanes_of_int(OUTSIDE));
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

/* Red and blue share a word, as their sums fit in 16 bits. */
static inline void
blend(struct lf_pixel *to, const struct lf_references *from, const struct landing *landings)
{
	uints outer = (uints)lanes_of_int(0x800080), green = (uints)lanes_of_int(0x8000);

	for (int i = 0; i < from->count; i++) {
		const struct lf_view *view = from->items[i].view;
		const struct landing *at = &landings[i];
		const uints colors = (uints)lf_cubic(view->pixels, view->stride, at->offsets,
		                                     at->right, at->down);

		outer += (colors & 0xff00ff) * (uints)at->weight;
		green += (colors & 0xff00) * (uints)at->weight;
	}
	const uints colors = (outer >> 8 & 0xff00ff) | (green >> 8 & 0xff00) | 0xff000000;

	memcpy(to, &colors, sizeof colors);
}

static void
predict_run(const struct lf_view *view, const struct lf_references *from, const int *slacks,
            int left, int y)
{
	const int length = lesser_int(RUN, view->width - left);
	struct landing landings[RUN / LANES][LF_MOST_REFERENCES];

	for (int x = 0; x < length; x += LANES) {
		const ints levels = lf_load_levels(lf_level_row(view, y) + left + x);

		for (int i = 0; i < from->count; i++)
			land(&landings[x / LANES][i], &from->items[i], slacks[i], left + x, y,
			     levels);
		share_out(landings[x / LANES], from->count);
	}
	for (int x = 0; x < length; x += LANES)
		blend(lf_pixel_row(view, y) + left + x, from, landings[x / LANES]);
}

void
SIMD(lf_predict)(const struct lf_view *view, const struct lf_references *from)
{
	int slacks[LF_MOST_REFERENCES] = {0};

	for (int i = 0; i < from->count; i++)
		slacks[i] = slack_of(&from->items[i].there);
	for (int y = 0; y < view->height; y++)
		if (from->count > 0)
			for (int x = 0; x < view->width; x += RUN)
				predict_run(view, from, slacks, x, y);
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
				map[places[i]] = (uint16_t)greater_int(map[places[i]], marks[i]);
		}
}

/* Marks that agree are averaged. Otherwise the nearer hides the other. */
static void
merge_row(uint16_t *restrict row, const uint16_t *restrict other, int width, int slack)
{
	for (int left = 0; left < width; left += 16)
		for (int i = 0; i < 16; i++) {
			const int low = lesser_int(row[left + i], other[left + i]),
				  high = greater_int(row[left + i], other[left + i]);

			row[left + i] =
				(uint16_t)(((low > 0) & (high - low <= slack)) ? (low + high) >> 1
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
				row[x++] = (uint16_t)(lesser_int(before, after) % LF_LEVELS);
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
