#include "math/quat.h"

struct vec3
quat_rotate(struct quat q, struct vec3 v)
{
	const struct vec3 axis = {q.x, q.y, q.z};
	const struct vec3 twice = vec3_scale(vec3_cross(axis, v), 2);

	return vec3_add(vec3_step(v, twice, q.w), vec3_cross(axis, twice));
}

static struct quat
scaled(struct quat q, double factor)
{
	return (struct quat){q.w * factor, q.x * factor, q.y * factor, q.z * factor};
}

struct quat
quat_unit(struct quat q)
{
	const double length = sqrt(quat_dot(q, q));

	return length > 1e-100 ? scaled(q, 1 / length) : QUAT_IDENTITY;
}

struct quat
quat_near(struct quat q, struct quat other)
{
	return quat_dot(q, other) < 0 ? scaled(q, -1) : q;
}

struct quat
quat_about(struct vec3 axis, double degrees)
{
	const double half = radians(degrees) / 2;
	const struct vec3 v = vec3_scale(axis, sin(half));

	return (struct quat){cos(half), v.x, v.y, v.z};
}

struct quat
quat_from_spin(struct vec3 spin)
{
	return quat_about(vec3_unit(spin, vec3_axis(0)), in_degrees(vec3_length(spin)));
}

struct vec3
quat_spin(struct quat q)
{
	const struct vec3 axis = vec3(q.x, q.y, q.z);
	const double sine = vec3_length(axis);

	return vec3_scale(axis, sine > 0 ? copysign(2, q.w) * atan2(sine, fabs(q.w)) / sine : 0);
}

struct quat
quat_from_euler(const double degrees[3], const char *order)
{
	struct quat q = QUAT_IDENTITY;

	for (int i = 0; i < 3; i++)
		if (degrees[i] != 0)
			q = quat_mul(quat_about(vec3_axis(order[i] - 'x'), degrees[i]), q);
	return q;
}

/* Starts from the largest component, so that half turns keep their precision (Shepperd 1978). */
struct quat
quat_from_axes(struct vec3 x, struct vec3 y, struct vec3 z)
{
	const double trace = x.x + y.y + z.z;

	if (trace > 0)
		return quat_unit((struct quat){1 + trace, y.z - z.y, z.x - x.z, x.y - y.x});
	if (x.x >= y.y && x.x >= z.z)
		return quat_unit(
			(struct quat){y.z - z.y, 1 + 2 * x.x - trace, x.y + y.x, z.x + x.z});
	if (y.y >= z.z)
		return quat_unit(
			(struct quat){z.x - x.z, x.y + y.x, 1 + 2 * y.y - trace, y.z + z.y});
	return quat_unit((struct quat){x.y - y.x, z.x + x.z, y.z + z.y, 1 + 2 * z.z - trace});
}

struct quat
quat_looking(struct vec3 forward, struct vec3 up)
{
	const struct vec3 z = vec3_unit(vec3_scale(forward, -1), vec3(0, 0, 1));
	const struct vec3 y = vec3_across(z, vec3_unit(up, vec3(0, 1, 0)));

	return quat_from_axes(vec3_cross(y, z), y, z);
}

struct quat
quat_between(struct vec3 from, struct vec3 to)
{
	from = vec3_unit(from, vec3(0, 0, 0));
	to = vec3_unit(to, vec3(0, 0, 0));
	const struct vec3 axis = vec3_cross(from, to);

	if (vec3_dot(from, to) < -1 + 1e-12)
		return quat_about(vec3_across(from, vec3_axis(0)), 180);
	return quat_unit((struct quat){1 + vec3_dot(from, to), axis.x, axis.y, axis.z});
}

double
quat_twist(struct quat q, struct vec3 axis)
{
	q = quat_near(q, QUAT_IDENTITY);
	return in_degrees(2 * atan2(vec3_dot(vec3(q.x, q.y, q.z), axis), q.w));
}

struct quat
quat_slerp(struct quat a, struct quat b, double share)
{
	b = quat_near(b, a);
	const double angle = acos(fmin(quat_dot(a, b), 1));
	const bool tiny = angle < 1e-6;

	a = scaled(a, tiny ? 1 - share : sin((1 - share) * angle));
	b = scaled(b, tiny ? share : sin(share * angle));
	return quat_unit((struct quat){a.w + b.w, a.x + b.x, a.y + b.y, a.z + b.z});
}
