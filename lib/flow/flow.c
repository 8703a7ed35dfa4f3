#include "flow/flow.h"

#include <math.h>

#include "flow/patches.h"
#include "plane/filter.h"

enum { SMALLEST_SIDE = 32 };

/* Noise looks smaller between pixels, which would draw matches there; so it is blurred first. */
#define SMOOTHING 1.0f

bool
flow_add(struct flow *flow, const struct plane *grey, struct error *err)
{
	for (int i = 0; i < FLOW_MOST_LEVELS; i++)
		plane_swap(&flow->now[i], &flow->before[i]);
	if (!plane_blur(flow->now, grey, SMOOTHING, flow->threads, err))
		return false;
	for (flow->levels = 1; flow->levels < FLOW_MOST_LEVELS; flow->levels++) {
		struct plane *last = &flow->now[flow->levels - 1];

		if (last->width < SMALLEST_SIDE || last->height < SMALLEST_SIDE)
			break;
		if (!plane_halve(last + 1, last, flow->threads, err))
			return false;
	}
	return true;
}

static float
lesser(float a, float b)
{
	return a < b ? a : b;
}

static float
greater(float a, float b)
{
	return a > b ? a : b;
}

static float
middle_of(float a, float b, float c)
{
	return greater(lesser(a, b), lesser(greater(a, b), c));
}

/* The middle one of each three rows' middles, which is nearly the median of nine. */
static void
take_medians(const struct plane *to, const struct plane *from)
{
	plane_pad(from);
	for (int y = 0; y < to->height; y++)
		for (int x = 0; x < to->width; x++) {
			float middles[3];

			for (int i = 0; i < 3; i++) {
				const float *at = plane_row(from, y + i - 1) + x;

				middles[i] = middle_of(at[-1], at[0], at[1]);
			}
			plane_row(to, y)[x] = middle_of(middles[0], middles[1], middles[2]);
		}
	plane_pad(to);
}

static bool
find_level(struct flow *flow, int level, struct error *err)
{
	const int columns = (flow->now[level].width + FLOW_CELL - 1) / FLOW_CELL,
		  rows = (flow->now[level].height + FLOW_CELL - 1) / FLOW_CELL;

	if (!planes_resize(flow->found, 2, columns, rows, err) ||
	    !planes_resize(&flow->misfit, 1, columns, rows, err) ||
	    !planes_resize(&flow->firmness, 1, columns, rows, err))
		return false;
	SIMD_PICK(flow_search)(flow, level);
	if (!planes_resize(flow->back, 2, columns, rows, err))
		return false;
	take_medians(&flow->back[0], &flow->found[0]);
	take_medians(&flow->back[1], &flow->found[1]);
	return true;
}

/* A blank patch would agree to anything, so its neighbours have their say. */
static bool
adopt_drift(struct flow *flow, struct error *err)
{
	const struct drift drift = flow_drift(flow);
	struct plane *objection = &flow->found[0];

	if (!planes_resize(&flow->spare, 1, flow->misfit.width, flow->misfit.height, err))
		return false;
	SIMD_PICK(flow_try_drift)(flow, &drift);
	plane_pad(&flow->spare);
	if (!plane_blur(objection, &flow->spare, 0.8f, 1, err))
		return false;
	for (int row = 0; row < objection->height; row++)
		for (int column = 0; column < objection->width; column++) {
			float *x = plane_row(&flow->back[0], row) + column,
			      *y = plane_row(&flow->back[1], row) + column;
			const float shared[] = {drift_at(&drift, 0, column, row),
			                        drift_at(&drift, 1, column, row)};

			if (plane_row(objection, row)[column] <= 0 ||
			    fabsf(*x - shared[0]) + fabsf(*y - shared[1]) < 0.1f) {
				*x = shared[0];
				*y = shared[1];
			}
		}
	plane_pad(&flow->back[0]);
	plane_pad(&flow->back[1]);
	plane_pad(&flow->misfit);
	return true;
}

bool
flow_find(struct flow *flow, struct error *err)
{
	for (int level = flow->levels - 1; level >= 0; level--)
		if (!find_level(flow, level, err))
			return false;
	return adopt_drift(flow, err);
}

void
flow_free(struct flow *flow)
{
	planes_free(flow->back, 2);
	planes_free(&flow->misfit, 1);
	planes_free(flow->now, FLOW_MOST_LEVELS);
	planes_free(flow->before, FLOW_MOST_LEVELS);
	planes_free(flow->found, 2);
	planes_free(&flow->firmness, 1);
	planes_free(&flow->spare, 1);
}
