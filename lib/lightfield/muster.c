#include "lightfield/muster.h"

#include "math/order.h"

/* A pair stands out if it differs so many times as much as is usual, and by so many codes more. */
#define UNEVEN 1.25
#define NOISE 0.5

/* The mean difference of green, with their exposures evened. */
static bool
compare(double *gap, const struct lf_stock *stock, const struct lf_layout *layout,
        const int pair[2], struct lf_view views[2], struct error *err)
{
	double gains[2], sum = 0;

	for (int i = 0; i < 2; i++) {
		if (!lf_stock_colors(stock, layout, pair[i], &views[i], err))
			return false;
		gains[i] = lf_stock_gain(stock, layout, pair[i], lf_grid_size(layout) / 2);
	}
	for (int y = 0; y < layout->height; y++)
		for (int x = 0; x < layout->width; x++)
			sum += fabs(gains[0] * lf_pixel_row(&views[0], y)[x].color[1] -
			            gains[1] * lf_pixel_row(&views[1], y)[x].color[1]);
	*gap = sum / layout->width / layout->height;
	return true;
}

/* Finds the first of a pair that stands out along an axis, or leaves `stray` as it is. */
static bool
find_stray(int *stray, const struct lf_stock *stock, const struct lf_layout *layout, int step,
           struct error *err)
{
	LIST(double) gaps = {0};
	struct lf_view views[2] = {0};
	double widest = 0, gap;
	int worst = 0;

	for (int i = 0; i + step < lf_grid_size(layout); i++) {
		if (step < layout->columns && (i + 1) % layout->columns == 0)
			continue;
		if (!compare(&gap, stock, layout, (int[]){i, i + step}, views, err) ||
		    !list_push(&gaps, gap, err))
			break;
		worst = gap > widest ? i : worst;
		widest = fmax(gap, widest);
	}
	if (gaps.count > 0) {
		qsort(gaps.items, gaps.count, sizeof *gaps.items, order_doubles);
		if (widest > UNEVEN * gaps.items[gaps.count / 4] + NOISE)
			*stray = worst;
	}
	list_free(&gaps);
	lf_view_free(&views[0]);
	lf_view_free(&views[1]);
	return !error_failed(err);
}

bool
lf_muster(const struct lf_stock *stock, const struct lf_layout *layout, struct error *err)
{
	const int steps[] = {1, layout->columns};
	int stray = -1;

	for (int axis = 0; axis < 2 && stray < 0; axis++) {
		if (!find_stray(&stray, stock, layout, steps[axis], err))
			return false;
		if (stray >= 0)
			error_warn(err, NOWHERE,
			           "views %d and %d differ far more than other neighbours in a "
			           "grid of "
			           "%dx%d; are they in row order? A shell puts 10 before 2",
			           stray + 1, stray + steps[axis] + 1, layout->columns,
			           layout->rows);
	}
	return true;
}
