#include "flock/crowd.h"

bool
crowd_sort(struct crowd *crowd, double reach, struct error *err)
{
	const size_t count = crowd->points.count, padded = count + POINT_GRID_SPARE;

	crowd->reach = (float)reach;
	if (count == 0)
		return true;
	const float *first = (const float *)crowd->points.items;

	if (!point_grid_build(&crowd->grid, first, first + 1, first + 2,
	                      sizeof(struct crowd_point) / sizeof(float), count, crowd->reach,
	                      err) ||
	    !list_reserve(&crowd->u, padded, err) || !list_reserve(&crowd->v, padded, err) ||
	    !list_reserve(&crowd->w, padded, err))
		return false;
	for (size_t i = 0; i < padded; i++) {
		const float *velocity = crowd->points.items[crowd->grid.order.items[i]].velocity;

		crowd->u.items[i] = velocity[0];
		crowd->v.items[i] = velocity[1];
		crowd->w.items[i] = velocity[2];
	}
	return true;
}

void
crowd_free(struct crowd *crowd)
{
	list_free(&crowd->points);
	point_grid_free(&crowd->grid);
	list_free(&crowd->u);
	list_free(&crowd->v);
	list_free(&crowd->w);
}
