#include "npr/trail.h"

#include <string.h>

bool
trail_start(struct trail *trail, const struct subject *subject, float cell, float radius,
            struct error *err)
{
	const size_t columns = (size_t)((float)subject->width / cell) + 2 * (size_t)TRAIL_MARGIN,
		     rows = (size_t)((float)subject->height / cell) + 2 * (size_t)TRAIL_MARGIN;

	trail->fineness = 1 / cell;
	trail->stride = columns / 8 + 2;
	trail->limits[0] = (float)(columns - TRAIL_WIDEST - 1);
	trail->limits[1] = (float)(rows - TRAIL_WIDEST - 1);
	trail->reach = (int)radius;
	for (int y = -trail->reach; y <= trail->reach; y++) {
		const int half = (int)sqrtf(radius * radius - (float)(y * y));

		trail->disc[y + trail->reach] =
			(uint16_t)(((2 << 2 * half) - 1) << (TRAIL_WIDEST - half));
	}
	if (!list_reserve(&trail->bits, rows * trail->stride, err))
		return false;
	memset(trail->bits.items, 0, rows * trail->stride);
	return true;
}

static void
mark_disc(const struct trail *trail, float x, float y)
{
	const size_t left = trail_cell(trail, 0, x) - TRAIL_WIDEST, stride = trail->stride;
	const int rows = 2 * trail->reach + 1;
	uint8_t *at = trail->bits.items +
	              (trail_cell(trail, 1, y) - (size_t)trail->reach) * stride + left / 8;

	for (int row = 0; row < rows; row++, at += stride) {
		const unsigned bits = (unsigned)(at[0] | at[1] << 8) | (unsigned)trail->disc[row]
		                                                               << left % 8;

		at[0] = (uint8_t)bits;
		at[1] = (uint8_t)(bits >> 8);
	}
}

void
trail_mark(const struct trail *trail, const struct pen_point *points, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		mark_disc(trail, points[i].x, points[i].y);
		if (i > 0)
			mark_disc(trail, (points[i - 1].x + points[i].x) / 2,
			          (points[i - 1].y + points[i].y) / 2);
	}
}

void
trail_free(struct trail *trail)
{
	list_free(&trail->bits);
}
