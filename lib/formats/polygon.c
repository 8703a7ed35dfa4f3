/* Ear clipping (Meisters 1975). */
#include "formats/polygon.h"

#include <stdbool.h>
#include <string.h>

/* Positive where the path from a through b to c turns left. */
static double
turn(struct vec3 normal, struct vec3 a, struct vec3 b, struct vec3 c)
{
	return vec3_dot(vec3_normal(a, b, c), normal);
}

/* A corner that lies on an edge of the ear, to within rounding, is in the way too. */
static bool
is_ear(const struct polygon_corner *corners, size_t count, size_t tip, struct vec3 normal)
{
	const struct vec3 a = corners[(tip + count - 1) % count].place, b = corners[tip].place,
			  c = corners[(tip + 1) % count].place;
	const double area = turn(normal, a, b, c), slack = -1e-5 * area;

	for (size_t i = 0; i < count && area > 0; i++) {
		const struct vec3 p = corners[i].place;

		if (turn(normal, c, a, p) >= slack && turn(normal, a, b, p) >= slack &&
		    turn(normal, b, c, p) >= slack && !vec3_equal(p, a) && !vec3_equal(p, b) &&
		    !vec3_equal(p, c))
			return false;
	}
	return area > 0;
}

/* A polygon that is flat or crosses itself may have no ear. It loses the least area that it can. */
static size_t
find_tip(const struct polygon_corner *corners, size_t count, size_t first, struct vec3 normal)
{
	double least = INFINITY;
	size_t best = first % count;

	for (size_t i = 0; i < count; i++) {
		const size_t tip = (first + i) % count;
		const double area = vec3_length(
			vec3_normal(corners[(tip + count - 1) % count].place, corners[tip].place,
		                    corners[(tip + 1) % count].place));

		if (count == 3 || is_ear(corners, count, tip, normal))
			return tip;
		if (area < least) {
			least = area;
			best = tip;
		}
	}
	return best;
}

void
polygon_cut(struct polygon_corner *corners, size_t count, uint32_t *triangles)
{
	struct vec3 normal = {0};

	for (size_t i = 2; i < count; i++)
		normal = vec3_add(normal, vec3_normal(corners[0].place, corners[i - 1].place,
		                                      corners[i].place));
	for (size_t tip = 1; count >= 3; count--) {
		tip = find_tip(corners, count, count == 3 ? 1 : tip, normal);
		*triangles++ = corners[(tip + count - 1) % count].vertex;
		*triangles++ = corners[tip].vertex;
		*triangles++ = corners[(tip + 1) % count].vertex;
		memmove(corners + tip, corners + tip + 1, (count - tip - 1) * sizeof *corners);
	}
}
