#include "geom/camera.h"

#include <stddef.h>

/* The steepest tangent that is given: what is beside or behind a camera goes this far out. */
#define STEEPEST 1e12

const char *const projection_names[] = {"perspective",     "orthographic", "cylindrical",
                                        "equirectangular", "cube",         NULL};

const struct cube_face cube_faces[CUBE_FACES] = {
	{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}},   /* right */
	{{-1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, /* left */
	{{0, 1, 0}, {1, 0, 0}, {0, 0, -1}},   /* up */
	{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}},   /* down */
	{{0, 0, -1}, {1, 0, 0}, {0, -1, 0}},  /* front */
	{{0, 0, 1}, {-1, 0, 0}, {0, -1, 0}},  /* back */
};

static double
pixel_of(const struct camera *camera, int width, int height)
{
	switch (camera->projection) {
	case PROJECTION_PERSPECTIVE:
		return 2 * fov_tangent(camera->fov) / height;
	case PROJECTION_ORTHOGRAPHIC:
		return camera->height / height;
	case PROJECTION_CUBE:
		return 2.0 * CUBE_COLUMNS / width;
	default:
		return radians(camera->span) / width;
	}
}

struct projector
projector_make(const struct camera *camera, int width, int height)
{
	return (struct projector){.camera = *camera,
	                          .width = width,
	                          .height = height,
	                          .right = quat_rotate(camera->rotation, vec3_axis(0)),
	                          .up = quat_rotate(camera->rotation, vec3_axis(1)),
	                          .back = quat_rotate(camera->rotation, vec3_axis(2)),
	                          .pixel = pixel_of(camera, width, height)};
}

static inline struct vec3
outward(const struct projector *projector, struct vec3 v)
{
	return vec3_step(vec3_step(vec3_scale(projector->right, v.x), projector->up, v.y),
	                 projector->back, v.z);
}

static inline struct vec3
inward(const struct projector *projector, struct vec3 v)
{
	return vec3(vec3_dot(v, projector->right), vec3_dot(v, projector->up),
	            vec3_dot(v, projector->back));
}

static struct vec3
through_cube(const struct projector *projector, double x, double y)
{
	const double u = x * CUBE_COLUMNS / projector->width, v = y * CUBE_ROWS / projector->height;
	const int column = (int)clamp(u, 0, CUBE_COLUMNS - 1),
		  row = (int)clamp(v, 0, CUBE_ROWS - 1);
	const struct cube_face *face = &cube_faces[row * CUBE_COLUMNS + column];

	return vec3_step(vec3_step(face->ahead, face->across, 2 * (u - column) - 1), face->down,
	                 2 * (v - row) - 1);
}

/* In the camera's space, and of any length. */
static struct vec3
through_panorama(const struct projector *projector, double x, double y)
{
	if (projector->camera.projection == PROJECTION_CUBE)
		return through_cube(projector, x, y);
	const double yaw = (x - projector->width / 2.0) * projector->pixel;
	const double above = projector->height / 2.0 - y, pitch = above * M_PI / projector->height;

	if (projector->camera.projection == PROJECTION_CYLINDRICAL)
		return vec3(sin(yaw), above * projector->pixel, -cos(yaw));
	return vec3(sin(yaw) * cos(pitch), sin(pitch), -cos(yaw) * cos(pitch));
}

struct sightline
projector_sightline(const struct projector *projector, double x, double y)
{
	const struct camera *camera = &projector->camera;
	const struct vec3 middle = vec3(camera->shift[0], camera->shift[1], -1);
	const struct vec3 aside = vec3((x - projector->width / 2.0) * projector->pixel,
	                               (projector->height / 2.0 - y) * projector->pixel, 0);

	if (camera->projection == PROJECTION_ORTHOGRAPHIC)
		return (struct sightline){vec3_add(camera->position, outward(projector, aside)),
		                          outward(projector, middle)};
	const struct vec3 step = camera->projection == PROJECTION_PERSPECTIVE
	                                 ? vec3_add(middle, aside)
	                                 : vec3_unit(through_panorama(projector, x, y), middle);
	return (struct sightline){camera->position, outward(projector, step)};
}

/* What to multiply by for a tangent: one over `run`, kept finite and positive. */
static inline double
steepness(double run, double rise)
{
	const double least = rise / STEEPEST + 1e-100;

	return 1 / (run > least ? run : least);
}

static struct projected
place_on_cube(const struct projector *projector, struct vec3 local)
{
	int best = 0;

	for (int i = 1; i < CUBE_FACES; i++)
		if (vec3_dot(local, cube_faces[i].ahead) > vec3_dot(local, cube_faces[best].ahead))
			best = i;
	const struct cube_face *face = &cube_faces[best];
	const int column = best % CUBE_COLUMNS, row = best / CUBE_COLUMNS;
	const double half = steepness(vec3_dot(local, face->ahead), 0) / 2;

	return (struct projected){(column + 0.5 + vec3_dot(local, face->across) * half) *
	                                  projector->width / CUBE_COLUMNS,
	                          (row + 0.5 + vec3_dot(local, face->down) * half) *
	                                  projector->height / CUBE_ROWS,
	                          vec3_length(local)};
}

static struct projected
place_on_panorama(const struct projector *projector, struct vec3 local)
{
	if (projector->camera.projection == PROJECTION_CUBE)
		return place_on_cube(projector, local);
	const double level = sqrt(local.x * local.x + local.z * local.z);
	const double above = projector->camera.projection == PROJECTION_CYLINDRICAL
	                             ? local.y * steepness(level, fabs(local.y)) / projector->pixel
	                             : atan2(local.y, level) * projector->height / M_PI;

	return (struct projected){projector->width / 2.0 +
	                                  atan2(local.x, -local.z) / projector->pixel,
	                          projector->height / 2.0 - above, vec3_length(local)};
}

static inline struct projected
place_local(const struct projector *projector, struct vec3 local)
{
	const struct camera *camera = &projector->camera;

	if (projection_is_panoramic(camera->projection))
		return place_on_panorama(projector, local);
	const double depth = -local.z;
	const double right = local.x - camera->shift[0] * depth,
		     up = local.y - camera->shift[1] * depth;
	const double scale = (camera->projection == PROJECTION_PERSPECTIVE
	                              ? steepness(depth, fabs(right) + fabs(up))
	                              : 1) /
	                     projector->pixel;

	return (struct projected){projector->width / 2.0 + right * scale,
	                          projector->height / 2.0 - up * scale, depth};
}

struct vec3
projector_localize(const struct projector *projector, struct vec3 point)
{
	return inward(projector, vec3_sub(point, projector->camera.position));
}

struct projected
projector_place(const struct projector *projector, struct vec3 point)
{
	return place_local(projector, projector_localize(projector, point));
}

struct projected
projector_place_direction(const struct projector *projector, struct vec3 direction)
{
	return place_local(projector, inward(projector, direction));
}

double
projector_wrap(const struct projector *projector, double pixels)
{
	const enum projection projection = projector->camera.projection;

	return projection == PROJECTION_CYLINDRICAL || projection == PROJECTION_EQUIRECTANGULAR
	               ? remainder(pixels, 2 * M_PI / projector->pixel)
	               : pixels;
}
