#include "lightfield/drift.h"

#include "flow/flow.h"
#include "math/dense.h"
#include "math/order.h"

/* Flow is surest over about so many pixels. */
#define BEST_MOTION 20.0

/* What lies within this of square, level or equal is taken to be so. */
#define SNAP 0.02

/* The motion of one cell of the middle view, for a step across and a step down. */
struct clue {
	double motion[4];
	double amount;
};

struct survey {
	const struct lf_stock *stock;
	const struct lf_layout *layout;
	int slab;
	struct flow flow;
	struct plane grey;
	struct lf_view view;
	LIST(struct clue) clues;
	LIST(bool) is_firm;
};

static bool
add_view(struct survey *survey, struct lf_spot spot, struct error *err)
{
	const struct lf_view *view = &survey->view;
	const int index = lf_view_at(survey->layout, spot);
	const float scale = (float)lf_stock_gain(survey->stock, survey->layout, index, 0);

	if (!lf_stock_colors(survey->stock, survey->layout, index, &survey->view, err) ||
	    !planes_resize(&survey->grey, 1, view->width, view->height, err))
		return false;
	for (int y = 0; y < view->height; y++)
		for (int x = 0; x < view->width; x++) {
			const uint8_t *color = lf_pixel_row(view, y)[x].color;

			plane_row(&survey->grey, y)[x] =
				scale * (float)(color[0] + 2 * color[1] + color[2]) / 1020;
		}
	plane_pad(&survey->grey);
	return flow_add(&survey->flow, &survey->grey, err);
}

/* A cell is firm if it has a pattern both ways, which its motion explains. */
static bool
is_firm(const struct survey *survey, int column, int row)
{
	float xx = 0, xy = 0, yy = 0;

	if ((column + 1) * FLOW_CELL > survey->grey.width ||
	    (row + 1) * FLOW_CELL > survey->grey.height)
		return false;
	for (int y = row * FLOW_CELL; y < (row + 1) * FLOW_CELL; y++)
		for (int x = column * FLOW_CELL; x < (column + 1) * FLOW_CELL; x++) {
			const float *at = plane_row(&survey->grey, y) + x;
			const float across = at[1] - at[-1],
				    down = at[survey->grey.stride] - at[-survey->grey.stride];

			xx += across * across;
			xy += across * down;
			yy += down * down;
		}
	const float least = ((xx + yy) / 2 - hypotf((xx - yy) / 2, xy)) / (FLOW_CELL * FLOW_CELL);

	return least > 2e-5f && plane_row(&survey->flow.misfit, row)[column] < least;
}

static bool
follow_axis(struct survey *survey, int axis, int stride, struct error *err)
{
	const struct lf_layout *layout = survey->layout;
	const struct lf_spot middle = lf_middle_spot(layout, survey->slab);
	const int steps = lesser_int(stride, (axis ? layout->rows : layout->columns) / 2);
	const struct lf_spot other = {middle.slab, middle.column + !axis * steps,
	                              middle.row + axis * steps};
	const struct plane *back = survey->flow.back;

	if (steps == 0)
		return true;
	if (!add_view(survey, other, err) || !add_view(survey, middle, err) ||
	    !flow_find(&survey->flow, err))
		return false;
	for (int y = 0, i = 0; y < back->height; y++)
		for (int x = 0; x < back->width; x++, i++) {
			if ((size_t)i == survey->clues.count &&
			    !(list_push(&survey->clues, (struct clue){0}, err) &&
			      list_push(&survey->is_firm, true, err)))
				return false;
			for (int k = 0; k < 2; k++)
				survey->clues.items[i].motion[2 * axis + k] =
					plane_row(&back[k], y)[x] / (double)steps;
			survey->is_firm.items[i] &= is_firm(survey, x, y);
		}
	return true;
}

static bool
gather_clues(struct survey *survey, int stride, struct error *err)
{
	size_t kept = 0;

	survey->clues.count = survey->is_firm.count = 0;
	if (!follow_axis(survey, 0, stride, err) || !follow_axis(survey, 1, stride, err))
		return false;
	for (size_t i = 0; i < survey->clues.count; i++)
		if (survey->is_firm.items[i])
			survey->clues.items[kept++] = survey->clues.items[i];
	survey->clues.count = kept;
	return true;
}

/* The chief direction of the clues, by power iteration in which those far from it count less. */
static void
fit_way(double way[4], const struct survey *survey)
{
	for (int round = 0; round < 24; round++) {
		double sum[4] = {0};

		for (size_t i = 0; i < survey->clues.count; i++) {
			const double *motion = survey->clues.items[i].motion;
			const double along = dense_dot(motion, way, 4),
				     square = dense_dot(motion, motion, 4);
			const double weight =
				round < 8 ? 1 / (1 + square) : 1 / (0.01 + square - along * along);

			for (int k = 0; k < 4; k++)
				sum[k] += weight * along * motion[k];
		}
		const double length = sqrt(dense_dot(sum, sum, 4));

		for (int k = 0; k < 4 && length > 1e-6; k++)
			way[k] = sum[k] / length;
	}
}

/* An axis with one view, or with no motion of its own, is set square to the other. */
static void
tidy_ways(double way[2][2])
{
	const double lengths[2] = {hypot(way[0][0], way[0][1]), hypot(way[1][0], way[1][1])};
	const int longer = lengths[1] > lengths[0];
	double *chief = way[longer], *other = way[!longer];

	for (int i = 0; i < 4; i++) {
		const double part = way[i / 2][i % 2] / lengths[longer];

		way[i / 2][i % 2] = fabs(part - round(part)) < SNAP ? round(part) : part;
	}
	if (fabs(chief[0] * other[1] - chief[1] * other[0]) < SNAP) {
		const double scale = lengths[!longer] > 0 ? SNAP : 1;

		other[0] += (longer ? scale : -scale) * chief[1];
		other[1] += (longer ? -scale : scale) * chief[0];
	}
}

static int
by_amount(const void *first, const void *second)
{
	const struct clue *a = first, *b = second;

	return ORDER(a->amount, b->amount);
}

/* Of the clues that keep to the ways, leaving out the few most extreme and adding a margin. */
static void
fit_amounts(struct lf_drift *drift, const double known[2][2], struct survey *survey)
{
	const bool is_used[2] = {survey->layout->columns > 1, survey->layout->rows > 1};
	struct clue *clues = survey->clues.items;
	double way[4], motion[4];
	size_t count = 0;

	for (size_t i = 0; i < survey->clues.count; i++) {
		for (int k = 0; k < 4; k++) {
			const int axis = k / 2;

			way[k] = is_used[axis] * drift->way[axis][k % 2];
			motion[k] = is_used[axis] * (clues[i].motion[k] - known[axis][k % 2]);
		}
		const double along = dense_dot(motion, way, 4),
			     amount = along / dense_dot(way, way, 4);

		if (dense_dot(motion, motion, 4) - along * amount <
		    0.1 + 0.002 * dense_dot(clues[i].motion, clues[i].motion, 4))
			clues[count++].amount = amount;
	}
	drift->low = NAN;
	if (count == 0)
		return;
	qsort(clues, count, sizeof *clues, by_amount);

	const double low = clues[count / 500].amount, high = clues[count - 1 - count / 500].amount;
	const double margin = 0.2 * (high - low) + 0.25;

	drift->low = low - margin;
	drift->high = high + margin;
}

/* Where nothing can be followed, any depth does: those round the views' common window are used. */
static bool
finish(struct lf_drift *drift, const double known[2][2], struct survey *survey, struct error *err)
{
	if (!error_failed(err) && isnan(drift->low)) {
		const double middle = -dense_dot(known[0], drift->way[0], 2) /
		                      dense_dot(drift->way[0], drift->way[0], 2);
		const double reach = fmax(fabs(middle) / 2, 2);

		drift->low = middle - reach;
		drift->high = middle + reach;
	}
	flow_free(&survey->flow);
	planes_free(&survey->grey, 1);
	lf_view_free(&survey->view);
	list_free(&survey->clues);
	list_free(&survey->is_firm);
	return !error_failed(err);
}

static const double no_motion[2][2];

static bool
measure(struct lf_drift *drift, struct survey *survey, int stride, struct error *err)
{
	/* The start is near the usual arrangement, but square to none. */
	double way[4] = {-0.7, 0.007, -0.003, -0.69};

	if (!gather_clues(survey, stride, err))
		return false;
	fit_way(way, survey);
	for (int k = 0; k < 4; k++)
		drift->way[k / 2][k % 2] = way[k];
	tidy_ways(drift->way);
	fit_amounts(drift, no_motion, survey);
	return true;
}

bool
lf_drift_find(struct lf_drift *drift, const struct lf_stock *stock, const struct lf_layout *layout,
              int threads, struct error *err)
{
	struct survey survey = {.stock = stock, .layout = layout, .flow.threads = threads};

	if (measure(drift, &survey, 1, err) && !isnan(drift->low)) {
		const int stride = (int)(BEST_MOTION / fmax(-drift->low, drift->high));

		if (stride > 1)
			measure(drift, &survey, stride, err);
	}
	return finish(drift, no_motion, &survey, err);
}

bool
lf_drift_find_amounts(struct lf_drift *drift, const double known[2][2],
                      const struct lf_stock *stock, const struct lf_layout *layout, int slab,
                      int threads, struct error *err)
{
	struct survey survey = {
		.stock = stock, .layout = layout, .slab = slab, .flow.threads = threads};

	if (gather_clues(&survey, 1, err))
		fit_amounts(drift, known, &survey);
	return finish(drift, known, &survey, err);
}
