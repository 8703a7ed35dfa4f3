#include "impostor/outline.h"

#include "geom/camera.h"
#include "math/least.h"

/* What is nearer than this share of a box's farthest corner is as good as behind. */
#define CLOSEST 1e-6

/* The point is right, up and ahead. */
static void
take_in(struct outline *outline, const struct projector *projector, struct vec3 point)
{
	const double *shift = projector->camera.shift;
	const double x = projector->width / 2.0 + (point.x / point.z - shift[0]) / projector->pixel,
		     y = projector->height / 2.0 -
	                 (point.y / point.z - shift[1]) / projector->pixel;

	outline->left = lesser(outline->left, x);
	outline->right = greater(outline->right, x);
	outline->top = lesser(outline->top, y);
	outline->bottom = greater(outline->bottom, y);
}

struct outline
outline_of(const struct projector *projector, struct bounds box)
{
	struct outline outline = {INFINITY, INFINITY, -INFINITY, -INFINITY, true};
	struct vec3 corners[8];
	double closest = 1e-30;

	for (int i = 0; i < 8; i++) {
		const struct vec3 way = vec3_sub(bounds_corner(box, i), projector->camera.position);

		corners[i] = vec3(vec3_dot(way, projector->right), vec3_dot(way, projector->up),
		                  -vec3_dot(way, projector->back));
		closest = greater(closest, CLOSEST * corners[i].z);
	}
	for (int i = 0; i < 8; i++) {
		outline.is_whole &= corners[i].z >= closest;
		if (corners[i].z < closest)
			continue;
		take_in(&outline, projector, corners[i]);
		for (int edge = 1; edge < 8; edge *= 2) {
			const struct vec3 other = corners[i ^ edge];

			if (other.z < closest)
				take_in(&outline, projector,
				        vec3_mix(corners[i], other,
				                 (corners[i].z - closest) /
				                         (corners[i].z - other.z)));
		}
	}
	return outline;
}

struct outline
outline_crop(struct outline outline, const struct projector *projector, double margin)
{
	const double right = projector->width + margin, bottom = projector->height + margin;

	return (struct outline){clamp(outline.left, -margin, right),
	                        clamp(outline.top, -margin, bottom),
	                        clamp(outline.right, -margin, right),
	                        clamp(outline.bottom, -margin, bottom), outline.is_whole};
}

/* At a fineness of 1 its pixels are the picture's own. */
struct projector
outline_window(struct outline outline, const struct projector *projector, double fineness)
{
	const double pixel = projector->pixel / fineness, left = floor(outline.left * fineness),
		     top = floor(outline.top * fineness);
	const double width = fmax(ceil(outline.right * fineness) - left, 1),
		     height = fmax(ceil(outline.bottom * fineness) - top, 1);
	struct projector window = *projector;

	window.camera.fov = fov_from_tangent(height * pixel / 2);
	window.camera.shift[0] +=
		(left + width / 2) * pixel - projector->width * projector->pixel / 2;
	window.camera.shift[1] -=
		(top + height / 2) * pixel - projector->height * projector->pixel / 2;
	window.width = (int)width;
	window.height = (int)height;
	window.pixel = pixel;
	return window;
}
