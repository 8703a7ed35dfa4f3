/* A point, direction or colour in each lane. For files named *_simd.c. */
#pragma once

#include "math/lanes.h"

struct lanes3 {
	floats x, y, z;
};

static inline struct lanes3
lanes3_of(const float v[3])
{
	return (struct lanes3){lanes_of(v[0]), lanes_of(v[1]), lanes_of(v[2])};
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

/* Zero stays zero. */
static inline struct lanes3
lanes3_unit(struct lanes3 v)
{
	return lanes3_scale(v, lanes_inverse_sqrt(lanes3_dot(v, v) + 1e-37f));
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
