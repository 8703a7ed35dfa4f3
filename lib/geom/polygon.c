#include "geom/polygon.h"

/* Sutherland and Hodgman 1974. */
void
polygon_clip(struct polygon *polygon, struct vec3 direction, double limit)
{
	const struct polygon whole = *polygon;

	polygon->count = 0;
	for (int i = 0; i < whole.count && polygon->count + 2 <= POLYGON_MOST_CORNERS; i++) {
		const struct vec3 from = whole.corners[i],
				  to = whole.corners[(i + 1) % whole.count];
		const double start = vec3_dot(from, direction) - limit;
		const double end = vec3_dot(to, direction) - limit;

		if (start <= 0)
			polygon->corners[polygon->count++] = from;
		if ((start <= 0) != (end <= 0))
			polygon->corners[polygon->count++] =
				vec3_mix(from, to, start / (start - end));
	}
}
