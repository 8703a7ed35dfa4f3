/* Which way is up: people tilt a camera, but seldom twist it (Brown and Lowe 2007). */
#include "panorama/turn.h"

/* The photographs' own right, unless they lie on their sides and so seem to turn up or down. */
static struct vec3
level_axis(const struct turn *turn)
{
	struct vec3 sum = {0};

	for (size_t i = 1; i < turn->photos.count; i++)
		sum = vec3_add(
			sum, quat_spin(quat_mul(quat_inverse(turn->turns[i - 1]), turn->turns[i])));
	return fabs(sum.x) > 2 * fabs(sum.y) + 0.2 ? vec3(0, copysign(1, sum.x), 0) : vec3_axis(0);
}

/*
 * Up is square to every camera's right, and more loosely to the ways in which their aims differ.
 * What a short turn leaves open stays as the cameras have it.
 */
static struct vec3
find_up(const struct turn *turn)
{
	const double count = (double)turn->photos.count, looseness = 2e-3;
	const struct vec3 axis = level_axis(turn);
	struct vec3 mean_up = {0}, mean_back = {0};
	struct mat3 spread = mat3_diagonal(vec3(looseness, looseness, looseness));

	for (size_t i = 0; i < turn->photos.count; i++) {
		mean_up = vec3_add(mean_up,
		                   quat_rotate(turn->turns[i], vec3_cross(vec3_axis(2), axis)));
		mean_back =
			vec3_step(mean_back, quat_rotate(turn->turns[i], vec3_axis(2)), 1 / count);
	}
	for (size_t i = 0; i < turn->photos.count; i++) {
		const struct vec3 right = quat_rotate(turn->turns[i], axis);
		const struct vec3 aim =
			vec3_sub(quat_rotate(turn->turns[i], vec3_axis(2)), mean_back);

		spread = mat3_step(spread, mat3_outer(right, right), 1 / count);
		spread = mat3_step(spread, mat3_outer(aim, aim), 0.3 / count);
	}
	for (int i = 0; i < 2; i++)
		mean_up = vec3_unit(mat3_apply(mat3_inverse(spread), mean_up), vec3_axis(1));
	return mean_up;
}

void
turn_level(struct turn *turn)
{
	const struct vec3 up = find_up(turn);
	const struct vec3 back = vec3_across(up, quat_rotate(turn->turns[0], vec3_axis(2)));
	const struct quat righting = quat_inverse(quat_from_axes(vec3_cross(up, back), up, back));

	for (size_t i = 0; i < turn->photos.count; i++)
		turn->turns[i] = quat_mul(righting, turn->turns[i]);
}
