#include "geom/framing.h"

#include "geom/camera.h"

struct framing
framing_make(struct vec3 target, struct vec3 back, struct vec3 up, double fov, double aspect,
             double fill)
{
	const struct vec3 top = vec3_across(back, up), right = vec3_cross(top, back);
	const double high = fov_tangent(fov) * fill, wide = high * aspect;
	const struct vec3 above = vec3_scale(back, high), beside = vec3_scale(back, wide);

	return (struct framing){target,
	                        back,
	                        {vec3_add(above, top), vec3_sub(above, top),
	                         vec3_add(beside, right), vec3_sub(beside, right)}};
}

double
framing_clearance(const struct framing *framing, int side, double reach)
{
	const struct vec3 normal = framing->sides[side];

	return (reach - vec3_dot(normal, framing->target)) / vec3_dot(normal, framing->back);
}

double
framing_distance(const struct framing *framing, struct bounds box)
{
	double distance = 0;

	for (int side = 0; side < 4; side++)
		for (int corner = 0; corner < 8; corner++) {
			const double reach =
				vec3_dot(framing->sides[side], bounds_corner(box, corner));

			distance = fmax(distance, framing_clearance(framing, side, reach));
		}
	return distance;
}

struct vec3
framing_bearing(struct vec3 front, struct vec3 up, double azimuth, double elevation)
{
	const struct vec3 level = quat_rotate(quat_about(up, azimuth), vec3_across(up, front));

	return vec3_step(vec3_scale(level, cos(radians(elevation))), up, sin(radians(elevation)));
}

struct vec3
framing_front(struct vec3 up)
{
	return vec3_cross(vec3_axis(0), up);
}
