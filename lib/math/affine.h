/* Affine maps, stored as where the axes and the origin go. */
#pragma once

#include "math/quat.h"

struct affine {
	struct vec3 x, y, z, origin;
};

#define AFFINE_IDENTITY ((struct affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})

static inline struct vec3
affine_vector(const struct affine *map, struct vec3 v)
{
	return vec3_step(vec3_step(vec3_scale(map->x, v.x), map->y, v.y), map->z, v.z);
}

static inline struct vec3
affine_point(const struct affine *map, struct vec3 point)
{
	return vec3_add(affine_vector(map, point), map->origin);
}

/* What it multiplies volumes by: below 0 for a mirror. */
static inline double
affine_determinant(const struct affine *map)
{
	return vec3_dot(map->x, vec3_cross(map->y, map->z));
}

/* What it multiplies lengths by, on the whole. */
static inline double
affine_mean_scale(const struct affine *map)
{
	return cbrt(fabs(affine_determinant(map)));
}

/* The dot products with its axes, which undo affine_vector for a map that only turns. */
static inline struct vec3
affine_unturn(const struct affine *map, struct vec3 v)
{
	return vec3(vec3_dot(map->x, v), vec3_dot(map->y, v), vec3_dot(map->z, v));
}

/* The map of normals, which keeps them square to a stretched surface. A mirror turns them inward.
 */
static inline struct affine
affine_cofactors(const struct affine *map)
{
	return (struct affine){vec3_cross(map->y, map->z), vec3_cross(map->z, map->x),
	                       vec3_cross(map->x, map->y), vec3(0, 0, 0)};
}

static inline bool
affine_equal(const struct affine *a, const struct affine *b)
{
	return vec3_equal(a->origin, b->origin) && vec3_equal(a->x, b->x) &&
	       vec3_equal(a->y, b->y) && vec3_equal(a->z, b->z);
}

/* Scales, then turns, then moves. */
struct affine affine_compose(struct vec3 position, struct quat rotation, struct vec3 scale);

/* The same with no scale, and several times as quick. */
static inline struct affine
affine_rigid(struct vec3 position, struct quat q)
{
	const double x = 2 * q.x, y = 2 * q.y, z = 2 * q.z;
	const double xx = x * q.x, yy = y * q.y, zz = z * q.z;
	const double xy = x * q.y, yz = y * q.z, zx = z * q.x;
	const double wx = q.w * x, wy = q.w * y, wz = q.w * z;

	return (struct affine){{1 - yy - zz, xy + wz, zx - wy},
	                       {xy - wz, 1 - zz - xx, yz + wx},
	                       {zx + wy, yz - wx, 1 - xx - yy},
	                       position};
}

/* The map with its axes turned, about its own origin. */
struct affine affine_turn(const struct affine *map, struct quat turn);

/* The map b, and then a. */
struct affine affine_mul(const struct affine *a, const struct affine *b);

/* False if the map flattens space, or is not finite. */
bool affine_invert(const struct affine *map, struct affine *inverse);

/* The rotation that is left when stretch and shear are taken out. A mirror is taken out of z. */
struct quat affine_rotation(const struct affine *map);

/* What affine_compose takes. */
struct affine_parts {
	struct vec3 position;
	struct quat rotation;
	struct vec3 scale;
};

/* Undoes affine_compose, even of a flat map. A mirror goes into z, and any shear is lost. */
struct affine_parts affine_split(const struct affine *map);

/* Whether the axes are further from right angles than rounding to a few digits would put them. */
bool affine_is_sheared(const struct affine *map);

/* Twelve numbers: the three axes, and then the origin. */
struct affine affine_load_floats(const float numbers[12]);
void affine_store_floats(float numbers[12], const struct affine *map);
