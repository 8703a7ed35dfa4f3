#include "npr/spread.h"

#include <string.h>

static int
cell_of(const struct spread *spread, float place, int count)
{
	return (int)clampf(place / spread->cell, 0, (float)count - 1);
}

bool
spread_start(struct spread *spread, const struct subject *subject, float cell, struct error *err)
{
	spread->cell = cell;
	spread->columns = (int)((float)subject->width / cell) + 1;
	spread->rows = (int)((float)subject->height / cell) + 1;
	spread->members.count = 0;
	const size_t cells = (size_t)spread->columns * (size_t)spread->rows;

	if (!list_reserve(&spread->firsts, cells, err))
		return false;
	memset(spread->firsts.items, -1, cells * sizeof *spread->firsts.items);
	return true;
}

bool
spread_add(struct spread *spread, float x, float y, struct error *err)
{
	int32_t *first = &spread->firsts.items[cell_of(spread, y, spread->rows) * spread->columns +
	                                       cell_of(spread, x, spread->columns)];
	const struct spread_member member = {x, y, *first};

	if (!list_push(&spread->members, member, err))
		return false;
	*first = (int32_t)spread->members.count - 1;
	return true;
}

bool
spread_has_room(const struct spread *spread, float x, float y, float distance)
{
	const int left = cell_of(spread, x - distance, spread->columns),
		  right = cell_of(spread, x + distance, spread->columns);
	const int bottom = cell_of(spread, y + distance, spread->rows);

	for (int row = cell_of(spread, y - distance, spread->rows); row <= bottom; row++)
		for (int column = left; column <= right; column++)
			for (int32_t i = spread->firsts.items[row * spread->columns + column];
			     i >= 0; i = spread->members.items[i].next) {
				const float across = spread->members.items[i].x - x,
					    down = spread->members.items[i].y - y;

				if (across * across + down * down < distance * distance)
					return false;
			}
	return true;
}

void
spread_free(struct spread *spread)
{
	list_free(&spread->firsts);
	list_free(&spread->members);
}
