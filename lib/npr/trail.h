/* Where strokes have been: a bit for each small cell, set within a radius of them. */
#pragma once

#include "base/memory.h"
#include "npr/pen.h"

/* In cells. The margin takes the widest disc around a place that is a little outside the frame. */
enum { TRAIL_MARGIN = 32, TRAIL_WIDEST = 4 };

struct trail {
	LIST(uint8_t) bits;
	size_t stride;
	float fineness;  /* cells in a pixel */
	float limits[2]; /* of a disc's centre */
	int reach;
	uint16_t disc[2 * TRAIL_WIDEST + 1];
};

/* Clears it. The radius is in cells, and under TRAIL_WIDEST + 1. */
bool trail_start(struct trail *trail, const struct subject *subject, float cell, float radius,
                 struct error *err);

/* Marks a disc at each point, and half way between them. */
void trail_mark(const struct trail *trail, const struct pen_point *points, size_t count);

void trail_free(struct trail *trail);

static inline size_t
trail_cell(const struct trail *trail, int axis, float place)
{
	return (size_t)(int)clampf(place * trail->fineness + TRAIL_MARGIN, TRAIL_WIDEST,
	                           trail->limits[axis]);
}

static inline bool
trail_is_clear(const struct trail *trail, float x, float y)
{
	const size_t column = trail_cell(trail, 0, x);

	return !(trail->bits.items[trail_cell(trail, 1, y) * trail->stride + column / 8] >>
	                 column % 8 &
	         1);
}
