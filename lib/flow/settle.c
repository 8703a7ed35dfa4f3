/*
 * A patch on a blank wall matches anywhere, and one on an edge anywhere along it. So the patches'
 * evidence is pooled over wide, then narrower windows, each of which corrects the last only as far
 * as it is sure. The widest corrects the drift.
 */
#include <math.h>

#include "flow/patches.h"
#include "plane/filter.h"

enum { XX, XY, YY, PULL_X, PULL_Y, TERMS };

/* The misfit that even a perfect match is taken to have. */
#define LEAST_MISFIT 1e-5f

/* In pixels: a departure from the drift that counts as none. */
#define NEGLIGIBLE 0.08f

/* In cells; and the evidence that weighs as much as the wider window's result. */
static const struct {
	float width, prior;
} windows[] = {{12, 0.002f}, {4, 0.1f}, {1.5f, 0.8f}, {0, 5}};

/* `objection` is above 0 where the drift fits a cell and its neighbours worse than their own
 * motion. */
static void
weigh_cell(const struct flow *flow, const struct drift *drift, const struct plane *objection,
           int column, int row)
{
	const ptrdiff_t at = row * objection->stride + column;
	const float weight = 1 / (fabsf(flow->misfit.pixels[at]) + LEAST_MISFIT);
	float terms[TERMS], off[2];

	for (int axis = 0; axis < 2; axis++)
		off[axis] = objection->pixels[at] > 0 ? flow->back[axis].pixels[at] -
		                                                drift_at(drift, axis, column, row)
		                                      : 0;
	for (int i = XX; i <= YY; i++)
		terms[i] = weight * flow->firmness[i].pixels[at];
	const float restraint = 1 / (1 + (terms[XX] + terms[YY]) / 100);

	terms[PULL_X] = terms[XX] * off[0] + terms[XY] * off[1];
	terms[PULL_Y] = terms[XY] * off[0] + terms[YY] * off[1];
	for (int i = 0; i < TERMS; i++)
		flow->evidence[i].pixels[at] = restraint * terms[i];
}

static void
correct(const struct flow *flow, float prior)
{
	for (int row = 0; row < flow->misfit.height; row++)
		for (ptrdiff_t at = row * flow->misfit.stride, end = at + flow->misfit.width;
		     at < end; at++) {
			const double xx = flow->pooled[XX].pixels[at] + prior,
				     xy = flow->pooled[XY].pixels[at],
				     yy = flow->pooled[YY].pixels[at] + prior;
			const double x = flow->pooled[PULL_X].pixels[at] +
			                 prior * flow->back[0].pixels[at],
				     y = flow->pooled[PULL_Y].pixels[at] +
			                 prior * flow->back[1].pixels[at];
			const double determinant = xx * yy - xy * xy;

			if (determinant > prior * prior / 2) {
				flow->back[0].pixels[at] = (float)((yy * x - xy * y) / determinant);
				flow->back[1].pixels[at] = (float)((xx * y - xy * x) / determinant);
			}
		}
}

static void
add_drift(const struct flow *flow, const struct drift *drift)
{
	for (int axis = 0; axis < 2; axis++) {
		for (int row = 0; row < flow->misfit.height; row++)
			for (int column = 0; column < flow->misfit.width; column++) {
				float *at = plane_row(&flow->back[axis], row) + column;

				*at = *at * clampf(fabsf(*at) / NEGLIGIBLE - 1, 0, 1) +
				      drift_at(drift, axis, column, row);
			}
		plane_pad(&flow->back[axis]);
	}
}

bool
flow_settle(struct flow *flow, const struct drift *drift, struct error *err)
{
	const int columns = flow->misfit.width, rows = flow->misfit.height;

	if (!planes_resize(&flow->spare, 1, columns, rows, err) ||
	    !planes_resize(flow->evidence, TERMS, columns, rows, err))
		return false;
	SIMD_PICK(flow_try_drift)(flow, drift);
	plane_pad(&flow->spare);
	plane_pad(&flow->misfit);
	if (!plane_blur(flow->found, &flow->spare, 0.8f, 1, err))
		return false;
	for (int row = 0; row < rows; row++)
		for (int column = 0; column < columns; column++)
			weigh_cell(flow, drift, flow->found, column, row);
	planes_pad(flow->evidence, TERMS);
	plane_fill(&flow->back[0], 0);
	plane_fill(&flow->back[1], 0);
	for (size_t window = 0; window < COUNT_OF(windows); window++) {
		for (int i = 0; i < TERMS; i++)
			if (!plane_blur(&flow->pooled[i], &flow->evidence[i], windows[window].width,
			                1, err))
				return false;
		correct(flow, windows[window].prior);
	}
	add_drift(flow, drift);
	return true;
}
