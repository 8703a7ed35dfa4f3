/* Shapes and poses for the tests of convex solids. */
#pragma once

#include "support.h"

#include "convex/hull.h"

enum { SOLID_KINDS = 10 };

static inline struct vec3
random_direction(uint64_t *seed)
{
	return vec3_unit(random_vector(seed, -1, 1), vec3_axis(0));
}

static inline struct affine
pose_at(struct vec3 position, struct vec3 spin)
{
	return affine_compose(position, quat_from_spin(spin), vec3(1, 1, 1));
}

static inline struct affine
upright_at(double x, double y, double z)
{
	return pose_at(vec3(x, y, z), vec3(0, 0, 0));
}

/* Half of them are turned by right angles and moved by whole steps, so that much coincides. */
static inline struct affine
random_pose(uint64_t *seed, double range)
{
	const struct vec3 place = random_vector(seed, -2, 2), spin = random_vector(seed, -3, 3);
	const int axis = (int)random_between(seed, 0, 6);

	if (axis > 2)
		return pose_at(vec3_scale(place, range / 2), spin);
	return pose_at(vec3_scale(vec3(round(place.x), round(place.y), round(place.z)), range / 2),
	               vec3_scale(vec3_axis(axis), round(spin.x) * M_PI / 2));
}

static inline struct convex
convex_of(struct shape shape, struct vec3 scale)
{
	const struct affine stretch = affine_compose(vec3(0, 0, 0), QUAT_IDENTITY, scale);
	struct error err = {0};
	struct convex convex;

	assert_true(convex_make(&convex, &shape, &stretch, &err));
	return convex;
}

static inline struct convex
box_of(double x, double y, double z)
{
	return convex_of((struct shape){SHAPE_BOX, .half_size = {x, y, z}}, vec3(1, 1, 1));
}

static inline struct convex
rod_of(enum shape_type type, double half_length, double bottom, double top)
{
	return convex_of((struct shape){type, .rod = {half_length, bottom, top}}, vec3(1, 1, 1));
}

static inline struct convex
hull_of(const float *vertices, size_t count)
{
	return convex_of((struct shape){SHAPE_MESH, .mesh = {vertices, .vertex_count = count}},
	                 vec3(1, 1, 1));
}

static inline struct convex
random_hull(uint64_t *seed, struct vec3 half, size_t count)
{
	float vertices[3 * 60];

	for (size_t i = 0; i < count; i++) {
		const struct vec3 p = random_direction(seed);

		vec3_store_floats(vertices + 3 * i, vec3(p.x * half.x, p.y * half.y, p.z * half.z));
	}
	return hull_of(vertices, count);
}

/* The last kind is flat. */
static inline struct convex
random_solid(uint64_t *seed, int kind, double size)
{
	const struct vec3 v = vec3_scale(random_vector(seed, 0.2, 1), size);

	switch (kind) {
	case 0:
		return rod_of(SHAPE_CAPSULE, 0, v.x, v.x);
	case 1:
		return rod_of(SHAPE_CAPSULE, v.x, v.y / 2, v.y / 2);
	case 2:
		return rod_of(SHAPE_CAPSULE, v.x / 2, v.y, v.z / 2);
	case 3:
		return rod_of(SHAPE_CYLINDER, v.x, v.y, v.y);
	case 4:
		return rod_of(SHAPE_CYLINDER, v.x, v.y, v.z);
	case 5:
		return rod_of(SHAPE_CYLINDER, v.x, v.y, 0);
	case 6:
		return box_of(v.x, v.y, v.z);
	case 7:
		return random_hull(seed, v, 7);
	case 8:
		return random_hull(seed, v, 60);
	default:
		return random_hull(seed, vec3(v.x, 0, v.z), 9);
	}
}

/* The largest dot product with a direction, found without the library's searches. */
static inline double
reach_of(const struct convex *convex, const struct affine *pose, struct vec3 direction)
{
	struct shape shape = {convex->type == CONVEX_CYLINDER ? SHAPE_CYLINDER : SHAPE_CAPSULE,
	                      .rod = convex->rod};
	double reach = -INFINITY;

	if (convex->type == CONVEX_BOX)
		shape = (struct shape){SHAPE_BOX, .half_size = convex->half_size};
	if (convex->type != CONVEX_HULL)
		return shape_reach(&shape, pose, direction);
	for (int i = 0; i < convex->hull->vertex_count; i++)
		reach = fmax(reach,
		             vec3_dot(affine_point(pose, convex->hull->vertices[i]), direction));
	return reach;
}
