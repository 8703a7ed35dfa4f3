#include "npr/pen.h"

#include <string.h>

bool
pen_add(struct pen_strokes *all, const struct pen_point *points, size_t count, uint32_t seed,
        int rank, struct error *err)
{
	struct pen_stroke stroke = {
		(uint32_t)all->points.count, (uint32_t)count, seed, rank, points->y, points->y};

	for (size_t i = 1; i < count; i++) {
		stroke.top = lesser(points[i].y, stroke.top);
		stroke.bottom = greater(points[i].y, stroke.bottom);
	}
	if (!list_reserve(&all->points, all->points.count + count, err))
		return false;
	memcpy(all->points.items + all->points.count, points, count * sizeof *points);
	all->points.count += count;
	return list_push(&all->strokes, stroke, err);
}

void
pen_free(struct pen_strokes *all)
{
	list_free(&all->points);
	list_free(&all->strokes);
}
