#include "shot/view.h"

#include "geom/camera.h"

/* Limits that keep rays within the range of floats. */
#define WIDEST_FOV 179.999
#define STEEPEST_LENS 1e6

void
eye_place(struct eye *eye, const struct affine *world)
{
	eye->position = world->origin;
	eye->back = vec3_unit(world->z, vec3_axis(2));
	eye->up = vec3_across(eye->back, world->y);
}

struct projector
eye_projector(const struct eye *eye, int width, int height)
{
	const double widening = fmax(eye->aspect * height / width, 1);
	const double wider_fov = fov_from_tangent(fov_tangent(eye->fov) * widening);
	const struct camera camera = {
		.position = eye->position,
		.rotation = quat_from_axes(vec3_cross(eye->up, eye->back), eye->up, eye->back),
		.projection = eye->projection,
		.fov = widening > 1 ? fmin(wider_fov, WIDEST_FOV) : eye->fov,
		.height = clamp(eye->height * widening, 1 / SCHEMA_LARGEST, SCHEMA_LARGEST),
		.shift = {eye->shift[0], eye->shift[1]},
		.span = eye->span,
	};

	return projector_make(&camera, width, height);
}

struct view
view_from(const struct eye *eye, int width, int height)
{
	const struct projector projector = eye_projector(eye, width, height);
	const struct vec3 right = vec3_cross(eye->up, eye->back);
	const struct vec3 across = vec3_scale(right, projector.pixel),
			  down = vec3_scale(eye->up, -projector.pixel);
	const struct vec3 ahead = vec3_sub(
		vec3_step(vec3_scale(right, eye->shift[0]), eye->up, eye->shift[1]), eye->back);
	const struct vec3 centre =
		eye->projection == PROJECTION_PERSPECTIVE ? ahead : vec3(0, 0, 0);
	struct view view = {.projection = eye->projection,
	                    .size = {(float)width, (float)height},
	                    .pixel = (float)projector.pixel,
	                    .has_lens = eye->aperture > 0,
	                    .lens_radius = (float)(eye->aperture / 2)};

	if (view.has_lens)
		view.lens_slope = (float)fmin(eye->aperture / 2 / eye->focus, STEEPEST_LENS);
	vec3_store_floats(view.origin, vec3_sub(eye->position, eye->anchor));
	vec3_store_floats(view.corner,
	                  vec3_step(vec3_step(centre, across, -width / 2.0), down, -height / 2.0));
	vec3_store_floats(view.across, across);
	vec3_store_floats(view.down, down);
	vec3_store_floats(view.ahead, ahead);
	vec3_store_floats(view.axes[0], right);
	vec3_store_floats(view.axes[1], eye->up);
	vec3_store_floats(view.axes[2], eye->back);
	return view;
}
