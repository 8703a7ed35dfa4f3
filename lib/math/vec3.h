/* Points and directions, in double precision. */
#pragma once

#include <math.h>
#include <stdbool.h>

struct vec3 {
	double x, y, z;
};

static inline double
radians(double angle)
{
	return angle * (M_PI / 180);
}

static inline double
in_degrees(double angle)
{
	return angle / radians(1);
}

/* So much of the way from a to b. */
static inline double
mix(double a, double b, double share)
{
	return a + (b - a) * share;
}

static inline double
clamp(double x, double low, double high)
{
	return x < low ? low : x > high ? high : x;
}

static inline struct vec3
vec3(double x, double y, double z)
{
	return (struct vec3){x, y, z};
}

static inline struct vec3
vec3_load(const double v[3])
{
	return vec3(v[0], v[1], v[2]);
}

static inline struct vec3
vec3_load_floats(const float v[3])
{
	return vec3(v[0], v[1], v[2]);
}

static inline void
vec3_store(double to[3], struct vec3 v)
{
	to[0] = v.x;
	to[1] = v.y;
	to[2] = v.z;
}

static inline void
vec3_store_floats(float to[3], struct vec3 v)
{
	to[0] = (float)v.x;
	to[1] = (float)v.y;
	to[2] = (float)v.z;
}

/* Its part along axis 0, 1 or 2. */
static inline double
vec3_part(struct vec3 v, int axis)
{
	return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

/* The unit vector along axis 0, 1 or 2. */
static inline struct vec3
vec3_axis(int axis)
{
	return vec3(axis == 0, axis == 1, axis == 2);
}

static inline struct vec3
vec3_add(struct vec3 a, struct vec3 b)
{
	return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline struct vec3
vec3_sub(struct vec3 a, struct vec3 b)
{
	return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline struct vec3
vec3_scale(struct vec3 v, double factor)
{
	return vec3(v.x * factor, v.y * factor, v.z * factor);
}

/* Part by part. */
static inline struct vec3
vec3_mul(struct vec3 a, struct vec3 b)
{
	return vec3(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline double
vec3_greatest(struct vec3 v)
{
	return fmax(v.x, fmax(v.y, v.z));
}

/* a + b × factor */
static inline struct vec3
vec3_step(struct vec3 a, struct vec3 b, double factor)
{
	return vec3_add(a, vec3_scale(b, factor));
}

static inline struct vec3
vec3_mix(struct vec3 a, struct vec3 b, double share)
{
	return vec3_step(a, vec3_sub(b, a), share);
}

static inline struct vec3
vec3_negate(struct vec3 v)
{
	return vec3(-v.x, -v.y, -v.z);
}

static inline double
vec3_dot(struct vec3 a, struct vec3 b)
{
	return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline struct vec3
vec3_cross(struct vec3 a, struct vec3 b)
{
	return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/* The normal of a triangle whose corners go anticlockwise, as long as twice its area. */
static inline struct vec3
vec3_normal(struct vec3 a, struct vec3 b, struct vec3 c)
{
	return vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
}

static inline double
vec3_length(struct vec3 v)
{
	return sqrt(vec3_dot(v, v));
}

static inline double
vec3_distance(struct vec3 a, struct vec3 b)
{
	return vec3_length(vec3_sub(a, b));
}

/* The direction of v, or the fallback when v has none. */
static inline struct vec3
vec3_unit(struct vec3 v, struct vec3 fallback)
{
	const double length = vec3_length(v);

	return length > 1e-100 ? vec3_scale(v, 1 / length) : fallback;
}

/* What is left of v without its part along a unit vector. */
static inline struct vec3
vec3_reject(struct vec3 v, struct vec3 unit)
{
	return vec3_step(v, unit, -vec3_dot(v, unit));
}

/* A unit vector at right angles to `unit`, as near to the wish as can be. */
static inline struct vec3
vec3_across(struct vec3 unit, struct vec3 wish)
{
	const struct vec3 rest = vec3_reject(wish, unit);

	if (vec3_length(rest) > 1e-6 * vec3_length(wish))
		return vec3_unit(rest, wish);
	return vec3_unit(vec3_reject(fabs(unit.z) < 0.9 ? vec3(0, 0, -1) : vec3(0, 1, 0), unit),
	                 wish);
}

static inline bool
vec3_equal(struct vec3 a, struct vec3 b)
{
	return a.x == b.x && a.y == b.y && a.z == b.z;
}
