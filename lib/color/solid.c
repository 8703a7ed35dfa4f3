#include "color/solid.h"

#include <string.h>

/* Keeps the part of a convex polygon on the plane's positive side (Sutherland and Hodgman 1974). */
static size_t
cut(struct vec3 corners[SOLID_MOST_CORNERS], size_t count, struct vec3 plane)
{
	struct vec3 kept[2 * SOLID_MOST_CORNERS];
	size_t total = 0;

	for (size_t i = 0; i < count; i++) {
		const struct vec3 a = corners[i], b = corners[(i + 1) % count];
		const double here = vec3_dot(a, plane), next = vec3_dot(b, plane);

		if (here >= 0)
			kept[total++] = a;
		if (here * next < 0)
			kept[total++] = vec3_mix(a, b, here / (here - next));
	}
	total = total < SOLID_MOST_CORNERS ? total : SOLID_MOST_CORNERS;
	memcpy(corners, kept, total * sizeof *kept);
	return total;
}

/*
 * The colour of chromaticity (x, y, z) is that vector times Y / y. So a channel is at most 1 where
 * y - Y × (its row of the inverse matrix) · (x, y, z) is not negative, which is a straight cut.
 */
size_t
solid_slice(struct mat3 to_xyz, double luminance, struct chromaticity corners[SOLID_MOST_CORNERS])
{
	const struct mat3 to_rgb = mat3_inverse(to_xyz);
	struct vec3 polygon[SOLID_MOST_CORNERS];
	size_t count = 3;

	for (int i = 0; i < 3; i++) {
		const struct vec3 primary = mat3_apply(to_xyz, vec3_axis(i));

		polygon[i] = vec3_scale(primary, 1 / (primary.x + primary.y + primary.z));
	}
	for (int i = 0; i < 3; i++)
		count = cut(polygon, count, vec3_step(vec3_axis(1), to_rgb.rows[i], -luminance));
	for (size_t i = 0; i < count; i++)
		corners[i] = (struct chromaticity){polygon[i].x, polygon[i].y};
	return count;
}

/* The slice is the three bright faces of an RGB cube, seen along its greys (Smith 1978). */
struct vec3
solid_hexcone_color(double x, double y, double value)
{
	const struct vec3 rgb = {x, y / sqrt(3), -y / sqrt(3)};
	const double lift = value - vec3_greatest(rgb);

	return vec3(fmax(rgb.x + lift, 0), fmax(rgb.y + lift, 0), fmax(rgb.z + lift, 0));
}
