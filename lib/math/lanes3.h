/* A point, direction or colour in each lane. For files named *_simd.c. */
#pragma once

#include "math/lanes_shuffle.h"
#include "math/vec3.h"

struct lanes3 {
	floats x, y, z;
};

static inline struct lanes3
lanes3_of(const float v[3])
{
	return (struct lanes3){lanes_of(v[0]), lanes_of(v[1]), lanes_of(v[2])};
}

static inline struct lanes3
lanes3_grey(floats x)
{
	return (struct lanes3){x, x, x};
}

/* The first three of the four floats that lanes_gather_rows reads. */
static inline struct lanes3
lanes3_gather_rows(const float *const rows[LANES], size_t offset)
{
	floats columns[4];

	lanes_gather_rows(columns, rows, offset);
	return (struct lanes3){columns[0], columns[1], columns[2]};
}

static inline struct lanes3
lanes3_add(struct lanes3 a, struct lanes3 b)
{
	return (struct lanes3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline struct lanes3
lanes3_sub(struct lanes3 a, struct lanes3 b)
{
	return (struct lanes3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline struct lanes3
lanes3_mul(struct lanes3 a, struct lanes3 b)
{
	return (struct lanes3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline struct lanes3
lanes3_scale(struct lanes3 v, floats factor)
{
	return (struct lanes3){v.x * factor, v.y * factor, v.z * factor};
}

static inline struct lanes3
lanes3_negate(struct lanes3 v)
{
	return (struct lanes3){-v.x, -v.y, -v.z};
}

/* a + b × factor */
static inline struct lanes3
lanes3_step(struct lanes3 a, struct lanes3 b, floats factor)
{
	return lanes3_add(a, lanes3_scale(b, factor));
}

static inline struct lanes3
lanes3_mix(struct lanes3 a, struct lanes3 b, floats share)
{
	return lanes3_step(a, lanes3_sub(b, a), share);
}

static inline floats
lanes3_dot(struct lanes3 a, struct lanes3 b)
{
	return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline struct lanes3
lanes3_cross(struct lanes3 a, struct lanes3 b)
{
	return (struct lanes3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline floats
lanes3_length(struct lanes3 v)
{
	return lanes_sqrt(lanes3_dot(v, v));
}

/* Zero stays zero. */
static inline struct lanes3
lanes3_unit(struct lanes3 v)
{
	return lanes3_scale(v, lanes_inverse_sqrt(lanes3_dot(v, v) + 1e-37f));
}

static inline struct lanes3
lanes3_abs(struct lanes3 v)
{
	return (struct lanes3){lanes_abs(v.x), lanes_abs(v.y), lanes_abs(v.z)};
}

/* The size of the largest component. */
static inline floats
lanes3_largest(struct lanes3 v)
{
	return lanes_max(lanes_max(lanes_abs(v.x), lanes_abs(v.y)), lanes_abs(v.z));
}

/* v, turned round wherever `sign` is negative. */
static inline struct lanes3
lanes3_flip(struct lanes3 v, floats sign)
{
	return (struct lanes3){lanes_flip(v.x, sign), lanes_flip(v.y, sign), lanes_flip(v.z, sign)};
}

static inline struct lanes3
lanes3_select(ints mask, struct lanes3 yes, struct lanes3 no)
{
	return (struct lanes3){lanes_select(mask, yes.x, no.x), lanes_select(mask, yes.y, no.y),
	                       lanes_select(mask, yes.z, no.z)};
}

/* v where the mask holds, and 0 elsewhere. */
static inline struct lanes3
lanes3_keep(ints mask, struct lanes3 v)
{
	return (struct lanes3){lanes_keep(mask, v.x), lanes_keep(mask, v.y), lanes_keep(mask, v.z)};
}

/* The matrix is by rows. */
static inline struct lanes3
lanes3_transform(const float matrix[3][3], struct lanes3 v)
{
	return (struct lanes3){lanes3_dot(lanes3_of(matrix[0]), v),
	                       lanes3_dot(lanes3_of(matrix[1]), v),
	                       lanes3_dot(lanes3_of(matrix[2]), v)};
}

/* The matrix is by columns, which are where the axes go. */
static inline struct lanes3
lanes3_combine(const float axes[][3], struct lanes3 v)
{
	return lanes3_step(
		lanes3_step(lanes3_scale(lanes3_of(axes[0]), v.x), lanes3_of(axes[1]), v.y),
		lanes3_of(axes[2]), v.z);
}

/* Three unit vectors at right angles. */
struct basis {
	struct lanes3 x, y, z;
};

/* Some basis whose z is this unit vector (Duff and others 2017). */
static inline struct basis
basis_around(struct lanes3 z)
{
	const floats sign = lanes_flip(lanes_of(1), z.z), a = -1 / (sign + z.z), b = z.x * z.y * a;

	return (struct basis){{1 + sign * z.x * z.x * a, sign * b, -sign * z.x},
	                      {b, sign + z.y * z.y * a, -z.y},
	                      z};
}

static inline struct lanes3
basis_into(const struct basis *basis, struct lanes3 v)
{
	return (struct lanes3){lanes3_dot(v, basis->x), lanes3_dot(v, basis->y),
	                       lanes3_dot(v, basis->z)};
}

static inline struct lanes3
basis_out(const struct basis *basis, struct lanes3 v)
{
	return lanes3_step(lanes3_step(lanes3_scale(basis->x, v.x), basis->y, v.y), basis->z, v.z);
}

static inline void
lanes3_set(struct lanes3 *v, int lane, float x, float y, float z)
{
	v->x[lane] = x;
	v->y[lane] = y;
	v->z[lane] = z;
}

static inline void
lanes3_copy_lane(struct lanes3 *to, int to_lane, const struct lanes3 *from, int lane)
{
	lanes3_set(to, to_lane, from->x[lane], from->y[lane], from->z[lane]);
}

static inline struct lanes3
lanes3_of_vector(struct vec3 v)
{
	return lanes3_of((const float[]){(float)v.x, (float)v.y, (float)v.z});
}

static inline void
lanes3_set_vector(struct lanes3 *vectors, int lane, struct vec3 v)
{
	lanes3_set(vectors, lane, (float)v.x, (float)v.y, (float)v.z);
}

static inline struct vec3
lanes3_vector(const struct lanes3 *vectors, int lane)
{
	return vec3(vectors->x[lane], vectors->y[lane], vectors->z[lane]);
}

static inline struct vec3
lanes3_sum(struct lanes3 v)
{
	return vec3(lanes_sum(v.x), lanes_sum(v.y), lanes_sum(v.z));
}

static inline void
lanes3_store_apart(float *x, float *y, float *z, struct lanes3 v)
{
	lanes_store(x, v.x);
	lanes_store(y, v.y);
	lanes_store(z, v.z);
}

/* At a place in three columns of floats, which may be pointers or the rows of an array. */
#define lanes3_load(columns, i)                                                          \
	((struct lanes3){lanes_load((columns)[0] + (i)), lanes_load((columns)[1] + (i)), \
	                 lanes_load((columns)[2] + (i))})
#define lanes3_store(columns, i, ...) \
	lanes3_store_apart((columns)[0] + (i), (columns)[1] + (i), (columns)[2] + (i), __VA_ARGS__)
