#include "flow/flow.h"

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

static bool
find_level(struct flow *flow, int level, struct error *err)
{
	const int columns = (flow->now[level].width + FLOW_CELL - 1) / FLOW_CELL,
		  rows = (flow->now[level].height + FLOW_CELL - 1) / FLOW_CELL;

	if (!planes_resize(flow->found, 2, columns, rows, err) ||
	    !planes_resize(&flow->misfit, 1, columns, rows, err) ||
	    !planes_resize(flow->firmness, 3, columns, rows, err))
		return false;
	SIMD_PICK(flow_search)(flow, level);
	if (!planes_resize(flow->back, 2, columns, rows, err))
		return false;
	for (int i = 0; i < 2; i++) {
		plane_pad(&flow->found[i]);
		plane_median(&flow->back[i], &flow->found[i]);
	}
	return true;
}

bool
flow_find(struct flow *flow, struct error *err)
{
	for (int level = flow->levels - 1; level >= 0; level--)
		if (!find_level(flow, level, err))
			return false;
	const struct drift drift = flow_drift(flow);

	return flow_settle(flow, &drift, err);
}

void
flow_free(struct flow *flow)
{
	planes_free(flow->back, 2);
	planes_free(&flow->misfit, 1);
	planes_free(flow->now, FLOW_MOST_LEVELS);
	planes_free(flow->before, FLOW_MOST_LEVELS);
	planes_free(flow->found, 2);
	planes_free(flow->firmness, 3);
	planes_free(flow->evidence, 5);
	planes_free(flow->pooled, 5);
	planes_free(&flow->spare, 1);
}
