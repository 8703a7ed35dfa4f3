/* Rotations as unit quaternions, acting on column vectors in right-handed axes. */
#pragma once

#include "math/vec3.h"

struct quat {
	double w, x, y, z;
};

#define QUAT_IDENTITY ((struct quat){1, 0, 0, 0})

static inline struct quat
quat_load(const double q[4])
{
	return (struct quat){q[0], q[1], q[2], q[3]};
}

static inline void
quat_store(double to[4], struct quat q)
{
	to[0] = q.w;
	to[1] = q.x;
	to[2] = q.y;
	to[3] = q.z;
}

static inline double
quat_dot(struct quat a, struct quat b)
{
	return a.w * b.w + a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline struct quat
quat_inverse(struct quat q)
{
	return (struct quat){q.w, -q.x, -q.y, -q.z};
}

/* The rotation b, and then a. */
static inline struct quat
quat_mul(struct quat a, struct quat b)
{
	return (struct quat){
		a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
		a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
		a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
		a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
	};
}

struct vec3 quat_rotate(struct quat q, struct vec3 v);

/* Scales to length 1; zero becomes the identity. */
struct quat quat_unit(struct quat q);

/* q or -q, the same rotation, whichever is nearer to the other. */
struct quat quat_near(struct quat q, struct quat other);

/* A turn about a unit axis, in degrees. */
struct quat quat_about(struct vec3 axis, double degrees);

/* A turn about a vector, by its length in radians. */
struct quat quat_from_spin(struct vec3 spin);

/* Undoes that, the short way round. */
struct vec3 quat_spin(struct quat q);

/* Three turns in degrees about fixed axes, in an order such as "xyz" or "zxz". */
struct quat quat_from_euler(const double degrees[3], const char *order);

/* The rotation that takes x, y and z to these orthonormal, right-handed axes. */
struct quat quat_from_axes(struct vec3 x, struct vec3 y, struct vec3 z);

/* Points -z along `forward`, with +y as near to `up` as can be. Any lengths will do. */
struct quat quat_looking(struct vec3 forward, struct vec3 up);

/* The least rotation that takes one direction to another. Any lengths will do, even 0. */
struct quat quat_between(struct vec3 from, struct vec3 to);

/* The degrees, from -180 to 180, that a rotation turns about a unit axis, apart from any swing. */
double quat_twist(struct quat q, struct vec3 axis);

/* Turns from a to b at a steady rate, the short way (Shoemake 1985). */
struct quat quat_slerp(struct quat a, struct quat b, double share);
