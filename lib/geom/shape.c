#include "geom/shape.h"

#include <string.h>

static double
mesh_reach(const struct mesh *mesh, struct vec3 along)
{
	double reach = -INFINITY;

	for (size_t i = 0; i < mesh->vertex_count; i++) {
		const double here = vec3_dot(along, vec3_load_floats(mesh->vertices + 3 * i));

		reach = here > reach ? here : reach;
	}
	return reach;
}

static double
local_reach(const struct shape *shape, struct vec3 along)
{
	const struct rod *rod = &shape->rod;

	switch (shape->type) {
	case SHAPE_CAPSULE:
	case SHAPE_CYLINDER: {
		const double girth = vec3_length(
			vec3(along.x, shape->type == SHAPE_CAPSULE ? along.y : 0, along.z));
		const double end = along.y * rod->half_length;

		return fmax(girth * rod->bottom - end, girth * rod->top + end);
	}
	case SHAPE_BOX:
		return vec3_dot(vec3(fabs(along.x), fabs(along.y), fabs(along.z)),
		                shape->half_size);
	case SHAPE_MESH:
		return mesh_reach(&shape->mesh, along);
	default:
		return -INFINITY;
	}
}

double
shape_reach(const struct shape *shape, const struct affine *map, struct vec3 direction)
{
	const struct vec3 along = {vec3_dot(map->x, direction), vec3_dot(map->y, direction),
	                           vec3_dot(map->z, direction)};

	return vec3_dot(map->origin, direction) + local_reach(shape, along);
}

struct bounds
shape_bounds(const struct shape *shape, const struct affine *map)
{
	double low[3], high[3];

	for (int axis = 0; axis < 3; axis++) {
		low[axis] = -shape_reach(shape, map, vec3_scale(vec3_axis(axis), -1));
		high[axis] = shape_reach(shape, map, vec3_axis(axis));
	}
	return (struct bounds){vec3_load(low), vec3_load(high)};
}

void
mesh_smooth_normals(const struct mesh *mesh, float *normals)
{
	memset(normals, 0, mesh->vertex_count * 3 * sizeof *normals);
	for (size_t i = 0; i < mesh->face_count; i++) {
		const uint32_t *face = mesh->faces + 3 * i;
		const struct vec3 a = vec3_load_floats(mesh->vertices + 3 * (size_t)face[0]);
		const struct vec3 b = vec3_load_floats(mesh->vertices + 3 * (size_t)face[1]);
		const struct vec3 c = vec3_load_floats(mesh->vertices + 3 * (size_t)face[2]);
		const struct vec3 area = vec3_normal(a, b, c);

		for (int corner = 0; corner < 3; corner++) {
			float *sum = normals + 3 * (size_t)face[corner];

			vec3_store_floats(sum, vec3_add(vec3_load_floats(sum), area));
		}
	}
	for (size_t i = 0; i < mesh->vertex_count; i++)
		vec3_store_floats(normals + 3 * i,
		                  vec3_unit(vec3_load_floats(normals + 3 * i), vec3(0, 0, 0)));
}

void
mesh_place_face(const struct mesh *mesh, size_t face, const struct affine *map,
                struct vec3 corners[3])
{
	for (size_t i = 0; i < 3; i++)
		corners[i] =
			affine_point(map, vec3_load_floats(mesh->vertices +
		                                           3 * (size_t)mesh->faces[3 * face + i]));
}
