#include "math/affine.h"

struct affine
affine_compose(struct vec3 position, struct quat rotation, struct vec3 scale)
{
	return (struct affine){
		quat_rotate(rotation, vec3(scale.x, 0, 0)),
		quat_rotate(rotation, vec3(0, scale.y, 0)),
		quat_rotate(rotation, vec3(0, 0, scale.z)),
		position,
	};
}

struct affine
affine_turn(const struct affine *map, struct quat turn)
{
	return (struct affine){quat_rotate(turn, map->x), quat_rotate(turn, map->y),
	                       quat_rotate(turn, map->z), map->origin};
}

struct affine
affine_mul(const struct affine *a, const struct affine *b)
{
	return (struct affine){affine_vector(a, b->x), affine_vector(a, b->y),
	                       affine_vector(a, b->z), affine_point(a, b->origin)};
}

bool
affine_invert(const struct affine *map, struct affine *inverse)
{
	const double factor = 1 / affine_determinant(map);
	const struct vec3 a = vec3_scale(vec3_cross(map->y, map->z), factor);
	const struct vec3 b = vec3_scale(vec3_cross(map->z, map->x), factor);
	const struct vec3 c = vec3_scale(vec3_cross(map->x, map->y), factor);
	const struct vec3 back = vec3_scale(map->origin, -1);

	*inverse = (struct affine){{a.x, b.x, c.x},
	                           {a.y, b.y, c.y},
	                           {a.z, b.z, c.z},
	                           {vec3_dot(a, back), vec3_dot(b, back), vec3_dot(c, back)}};
	return factor != 0 && isfinite(factor) && isfinite(vec3_length(inverse->origin));
}

struct quat
affine_rotation(const struct affine *map)
{
	const struct vec3 x = vec3_unit(map->x, vec3_axis(0)), y = vec3_across(x, map->y);

	return quat_from_axes(x, y, vec3_cross(x, y));
}

struct affine_parts
affine_split(const struct affine *map)
{
	struct affine full = *map;

	/* An axis of no length takes its direction from the others. */
	if (vec3_length(full.x) == 0 && vec3_length(full.y) == 0)
		full.y = vec3_across(vec3_unit(full.z, vec3_axis(2)), vec3_axis(1));
	if (vec3_length(full.x) == 0)
		full.x = vec3_across(vec3_unit(full.y, vec3_axis(1)), vec3_cross(full.y, full.z));
	if (vec3_length(full.y) == 0)
		full.y = vec3_cross(full.z, full.x);
	const struct quat rotation = affine_rotation(&full), back = quat_inverse(rotation);

	return (struct affine_parts){map->origin,
	                             rotation,
	                             {quat_rotate(back, map->x).x, quat_rotate(back, map->y).y,
	                              quat_rotate(back, map->z).z}};
}

static bool
are_askew(struct vec3 a, struct vec3 b)
{
	return fabs(vec3_dot(a, b)) > 1e-3 * vec3_length(a) * vec3_length(b);
}

bool
affine_is_sheared(const struct affine *map)
{
	return are_askew(map->x, map->y) || are_askew(map->y, map->z) || are_askew(map->z, map->x);
}

struct affine
affine_load_floats(const float numbers[12])
{
	return (struct affine){vec3_load_floats(numbers), vec3_load_floats(numbers + 3),
	                       vec3_load_floats(numbers + 6), vec3_load_floats(numbers + 9)};
}

void
affine_store_floats(float numbers[12], const struct affine *map)
{
	vec3_store_floats(numbers, map->x);
	vec3_store_floats(numbers + 3, map->y);
	vec3_store_floats(numbers + 6, map->z);
	vec3_store_floats(numbers + 9, map->origin);
}
