/* 3x3 matrices, acting on column vectors. */
#pragma once

#include "math/vec3.h"

/* By rows, as they are printed. */
struct mat3 {
	struct vec3 rows[3];
};

static inline struct mat3
mat3_diagonal(struct vec3 v)
{
	return (struct mat3){{{v.x, 0, 0}, {0, v.y, 0}, {0, 0, v.z}}};
}

static inline struct mat3
mat3_from_columns(struct vec3 a, struct vec3 b, struct vec3 c)
{
	return (struct mat3){{{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}}};
}

static inline struct vec3
mat3_apply(struct mat3 m, struct vec3 v)
{
	return vec3(vec3_dot(m.rows[0], v), vec3_dot(m.rows[1], v), vec3_dot(m.rows[2], v));
}

/* a, and so many times b. */
static inline struct mat3
mat3_step(struct mat3 a, struct mat3 b, double factor)
{
	return (struct mat3){{vec3_step(a.rows[0], b.rows[0], factor),
	                      vec3_step(a.rows[1], b.rows[1], factor),
	                      vec3_step(a.rows[2], b.rows[2], factor)}};
}

/* Takes a vector to `a`, times its dot product with `b`. */
static inline struct mat3
mat3_outer(struct vec3 a, struct vec3 b)
{
	return (struct mat3){{vec3_scale(b, a.x), vec3_scale(b, a.y), vec3_scale(b, a.z)}};
}

static inline struct mat3
mat3_transpose(struct mat3 m)
{
	return mat3_from_columns(m.rows[0], m.rows[1], m.rows[2]);
}

/* b, and then a. */
static inline struct mat3
mat3_mul(struct mat3 a, struct mat3 b)
{
	const struct mat3 turned = mat3_from_columns(b.rows[0], b.rows[1], b.rows[2]);

	return (struct mat3){{mat3_apply(turned, a.rows[0]), mat3_apply(turned, a.rows[1]),
	                      mat3_apply(turned, a.rows[2])}};
}

static inline double
mat3_trace(struct mat3 m)
{
	return m.rows[0].x + m.rows[1].y + m.rows[2].z;
}

static inline double
mat3_determinant(struct mat3 m)
{
	return vec3_dot(m.rows[0], vec3_cross(m.rows[1], m.rows[2]));
}

/* The determinant must not be 0. */
static inline struct mat3
mat3_inverse(struct mat3 m)
{
	const double factor = 1 / mat3_determinant(m);

	return mat3_from_columns(vec3_scale(vec3_cross(m.rows[1], m.rows[2]), factor),
	                         vec3_scale(vec3_cross(m.rows[2], m.rows[0]), factor),
	                         vec3_scale(vec3_cross(m.rows[0], m.rows[1]), factor));
}

static inline void
mat3_store_floats(float to[3][3], struct mat3 m)
{
	for (int i = 0; i < 3; i++)
		vec3_store_floats(to[i], m.rows[i]);
}
