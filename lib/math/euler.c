#include "math/euler.h"

static double
angle_of(double sine, double cosine)
{
	return in_degrees(atan2(sine, cosine));
}

/* Adds whole turns to bring each angle near its forerunner, and returns how far they still are. */
static double
wind(double angles[3], const double before[3])
{
	double distance = 0;

	for (int i = 0; i < 3; i++) {
		const double step = remainder(angles[i] - before[i], 360);

		angles[i] = before[i] + step;
		distance += step * step;
	}
	return distance;
}

/*
 * The last two angles are found once the first has been taken out, so that they make up for it
 * where the first and last axes line up and it is arbitrary.
 */
void
euler_follow(double degrees[3], struct quat rotation, const char *order)
{
	const struct vec3 i = vec3_axis(order[0] - 'x'), j = vec3_axis(order[1] - 'x'),
			  k = vec3_axis(order[2] - 'x');
	const double sign = vec3_dot(vec3_cross(i, j), k);
	const struct vec3 last = quat_rotate(quat_inverse(rotation), k);
	const double sine = sign * vec3_dot(last, j), cosine = vec3_dot(last, k);
	const double across = hypot(sine, cosine);
	const double first = across < 1e-6 ? degrees[0] : angle_of(sine, cosine);
	const struct quat rest = quat_mul(rotation, quat_about(i, -first));
	const struct vec3 middle = quat_rotate(rest, j);
	double one[] = {first,
	                angle_of(-sign * vec3_dot(last, i), vec3_dot(quat_rotate(rest, k), k)),
	                angle_of(-sign * vec3_dot(middle, i), vec3_dot(middle, j))};
	double other[] = {one[0] + 180, 180 - one[1], one[2] + 180};
	const double *nearer = wind(one, degrees) <= wind(other, degrees) ? one : other;

	for (int n = 0; n < 3; n++)
		degrees[n] = nearer[n];
}
