#include "npr/movement.h"

#include <math.h>

#include "plane/filter.h"

/* In pixels. Every other one is sent back to its cell, so no cell is missed as things shrink. */
enum { CELL = 4, STRIDE = 2 };

/* The most by which going there and back may miss, in pixels. */
#define SLIP 1.5f

static bool
start_ahead(struct movement *movement, struct error *err)
{
	const int columns = (movement->back->width + CELL - 1) / CELL,
		  rows = (movement->back->height + CELL - 1) / CELL;

	if (!planes_resize(movement->ahead, 2, columns, rows, err) ||
	    !planes_resize(&movement->rank, 1, columns, rows, err))
		return false;
	plane_fill(&movement->rank, INFINITY);
	return true;
}

static inline void
claim(const struct movement *movement, int x, int y, float rank)
{
	const float right = plane_row(&movement->back[0], y)[x],
		    down = plane_row(&movement->back[1], y)[x];
	const float column = ((float)x + 0.5f + right) / CELL,
		    row = ((float)y + 0.5f + down) / CELL;

	if (!(column >= 0 && row >= 0 && column < (float)movement->rank.width &&
	      row < (float)movement->rank.height))
		return;
	const ptrdiff_t at = (int)row * movement->rank.stride + (int)column;

	if (rank < movement->rank.pixels[at]) {
		movement->rank.pixels[at] = rank;
		movement->ahead[0].pixels[at] = -right;
		movement->ahead[1].pixels[at] = -down;
	}
}

/* What has just come out from behind something claims the same place as it; the nearer wins. */
bool
movement_from_geometry(struct movement *movement, const struct image *frame, struct error *err)
{
	if (!planes_resize(movement->back, 2, frame->width, frame->height, err) ||
	    !start_ahead(movement, err))
		return false;
	for (int y = 0; y < frame->height; y++) {
		const struct gbuffer_pixel *pixels =
			frame->geometry.items + (size_t)y * (size_t)frame->width;

		for (int x = 0; x < frame->width; x++) {
			plane_row(&movement->back[0], y)[x] = pixels[x].motion[0];
			plane_row(&movement->back[1], y)[x] = pixels[x].motion[1];
		}
		for (int x = 0; x < frame->width && y % STRIDE == 0; x += STRIDE)
			claim(movement, x, y, pixels[x].depth < 1e30f ? pixels[x].depth : 1e30f);
	}
	return true;
}

/* Here the better match wins. */
bool
movement_from_flow(struct movement *movement, const struct flow *flow, struct error *err)
{
	const int width = flow->now->width, height = flow->now->height;

	for (int axis = 0; axis < 2; axis++)
		if (!plane_enlarge(&movement->back[axis], &flow->back[axis], FLOW_HALVINGS, width,
		                   height, flow->threads, err))
			return false;
	if (!start_ahead(movement, err))
		return false;
	for (int y = 0; y < height; y += STRIDE)
		for (int x = 0; x < width; x += STRIDE)
			claim(movement, x, y,
			      plane_row(&flow->misfit, y / FLOW_CELL)[x / FLOW_CELL]);
	return true;
}

static void
look_back(const struct movement *movement, float x, float y, float way[2])
{
	way[0] = -plane_pick(&movement->back[0], x, y);
	way[1] = -plane_pick(&movement->back[1], x, y);
}

/* No pixel comes from a place that has been hidden, but nor from one that has left the picture. */
bool
movement_follow(const struct movement *movement, float *x, float *y)
{
	float way[2], again[2];

	if (plane_pick(&movement->rank, *x / CELL, *y / CELL) < INFINITY) {
		again[0] = plane_pick(&movement->ahead[0], *x / CELL, *y / CELL);
		again[1] = plane_pick(&movement->ahead[1], *x / CELL, *y / CELL);
	} else {
		look_back(movement, *x, *y, again);
	}
	for (int round = 0; round < 2; round++) {
		look_back(movement, *x + again[0], *y + again[1], way);
		if (fabsf(way[0] - again[0]) + fabsf(way[1] - again[1]) < SLIP) {
			*x += way[0];
			*y += way[1];
			return true;
		}
		again[0] = way[0];
		again[1] = way[1];
	}
	return false;
}

void
movement_free(struct movement *movement)
{
	planes_free(movement->back, 2);
	planes_free(movement->ahead, 2);
	planes_free(&movement->rank, 1);
}
