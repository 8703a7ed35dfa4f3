/*
 * Motion is known backward, from each place to where it was. To know it forward, places half a cell
 * apart are sent back to claim a cell, so that none is missed even as things shrink.
 */
#include "npr/movement.h"

#include <math.h>

enum { EXACT_CELL = 4 };

/* The most by which going there and back may miss, in pixels. */
#define SLIP 1.5f

static bool
start_ahead(struct movement *movement, int width, int height, int cell, struct error *err)
{
	const int columns = (width + cell - 1) / cell, rows = (height + cell - 1) / cell;

	movement->cell = cell;
	if (!planes_resize(movement->ahead, 2, columns, rows, err) ||
	    !planes_resize(&movement->rank, 1, columns, rows, err))
		return false;
	plane_fill(&movement->rank, INFINITY);
	return true;
}

static inline void
claim(const struct movement *movement, float x, float y, const float way[2], float rank)
{
	const float column = (x + way[0]) / (float)movement->cell,
		    row = (y + way[1]) / (float)movement->cell;

	if (!(column >= 0 && row >= 0 && column < (float)movement->rank.width &&
	      row < (float)movement->rank.height))
		return;
	const ptrdiff_t at = (int)row * movement->rank.stride + (int)column;

	if (rank < movement->rank.pixels[at]) {
		movement->rank.pixels[at] = rank;
		movement->ahead[0].pixels[at] = way[0];
		movement->ahead[1].pixels[at] = way[1];
	}
}

/* What has just come out from behind something claims the same place as it; the nearer wins. */
bool
movement_from_geometry(struct movement *movement, const struct image *frame, struct error *err)
{
	movement->back = movement->exact;
	movement->halvings = 0;
	if (!planes_resize(movement->exact, 2, frame->width, frame->height, err) ||
	    !start_ahead(movement, frame->width, frame->height, EXACT_CELL, err))
		return false;
	for (int y = 0; y < frame->height; y++) {
		const struct gbuffer_pixel *pixels =
			frame->geometry.items + (size_t)y * (size_t)frame->width;

		for (int x = 0; x < frame->width; x++) {
			plane_row(&movement->exact[0], y)[x] = pixels[x].motion[0];
			plane_row(&movement->exact[1], y)[x] = pixels[x].motion[1];
		}
		for (int x = 0; x < frame->width && y % (EXACT_CELL / 2) == 0; x += EXACT_CELL / 2)
			claim(movement, (float)x + 0.5f, (float)y + 0.5f, pixels[x].motion,
			      pixels[x].depth < 1e30f ? pixels[x].depth : 1e30f);
	}
	return true;
}

/* Here the better match wins. */
bool
movement_from_flow(struct movement *movement, const struct flow *flow, struct error *err)
{
	movement->back = flow->back;
	movement->halvings = FLOW_HALVINGS;
	if (!start_ahead(movement, flow->now->width, flow->now->height, FLOW_CELL, err))
		return false;
	for (int y = FLOW_CELL / 4; y < flow->now->height; y += FLOW_CELL / 2)
		for (int x = FLOW_CELL / 4; x < flow->now->width; x += FLOW_CELL / 2) {
			float way[2];

			movement_look_back(movement, (float)x, (float)y, way);
			claim(movement, (float)x, (float)y, way,
			      plane_row(&flow->misfit, y / FLOW_CELL)[x / FLOW_CELL]);
		}
	return true;
}

/* No claim comes to a place that has been hidden, but nor to one that has left the picture. */
bool
movement_follow(const struct movement *movement, float *x, float *y)
{
	const float unit = 1 / (float)movement->cell;
	const ptrdiff_t at = plane_offset(&movement->rank, *x * unit, *y * unit);
	float guess[] = {movement->ahead[0].pixels[at], movement->ahead[1].pixels[at]}, way[2];

	if (movement->rank.pixels[at] == INFINITY)
		movement_look_back(movement, *x, *y, guess);
	for (int round = 0; round < 2; round++) {
		movement_look_back(movement, *x - guess[0], *y - guess[1], way);
		if (fabsf(way[0] - guess[0]) + fabsf(way[1] - guess[1]) < SLIP) {
			*x -= way[0];
			*y -= way[1];
			return true;
		}
		guess[0] = way[0];
		guess[1] = way[1];
	}
	return false;
}

void
movement_free(struct movement *movement)
{
	planes_free(movement->exact, 2);
	planes_free(movement->ahead, 2);
	planes_free(&movement->rank, 1);
}
