#include "math/socket.h"

#include "math/mat3.h"

/* A cone this narrow is shut. Swing and twist cannot be told apart at a half turn. */
#define SHUT 1e-7
#define WIDEST (M_PI - 1e-3)

/* As near to a limit as rounding leaves a joint. */
#define TOUCH 1e-9

struct sway {
	double swing[2], twist;
	double out[2]; /* the unit swing that leads straight out from the rim, or else any */
};

struct socket
socket_make(struct quat rest, struct vec3 axis, const double cone[2], double least_twist,
            double most_twist)
{
	const bool is_x = fabs(axis.x) >= fmax(fabs(axis.y), fabs(axis.z));
	const struct vec3 first = vec3_across(axis, vec3_axis(is_x ? 1 : 0));

	return (struct socket){
		rest,
		axis,
		{first, vec3_cross(axis, first)},
		{clamp(radians(cone[0]), SHUT, WIDEST), clamp(radians(cone[1]), SHUT, WIDEST)},
		radians(least_twist),
		radians(most_twist)};
}

static struct vec3
spin_of(const struct socket *socket, double first, double second)
{
	return vec3_step(vec3_scale(socket->across[0], first), socket->across[1], second);
}

/* 1 on the rim. */
static double
share_of_cone(const struct socket *socket, const double swing[2])
{
	return hypot(swing[0] / socket->cone[0], swing[1] / socket->cone[1]);
}

static struct sway
sway_of(const struct socket *socket, struct quat turn)
{
	const struct quat from_rest = quat_mul(quat_inverse(socket->rest), turn);
	const double twist = quat_twist(from_rest, socket->axis);
	const struct vec3 swing = quat_spin(quat_mul(from_rest, quat_about(socket->axis, -twist)));
	struct sway sway = {.twist = radians(twist)};

	for (int i = 0; i < 2; i++) {
		sway.swing[i] = vec3_dot(swing, socket->across[i]);
		sway.out[i] = socket->cone[i] > SHUT
		                      ? sway.swing[i] / (socket->cone[i] * socket->cone[i])
		                      : 0;
	}
	const bool is_on_rim = share_of_cone(socket, sway.swing) >= 1 - TOUCH;
	const double length = is_on_rim ? hypot(sway.out[0], sway.out[1]) : 0;

	for (int i = 0; i < 2; i++)
		sway.out[i] = length > 0 ? sway.out[i] / length
		                         : i == (socket->cone[1] > socket->cone[0]);
	return sway;
}

void
socket_axes(const struct socket *socket, struct quat turn, struct vec3 axes[3])
{
	const struct sway sway = sway_of(socket, turn);
	const struct vec3 swing = spin_of(socket, sway.swing[0], sway.swing[1]);
	const struct quat untwist = quat_from_spin(vec3_scale(socket->axis, -sway.twist));
	const double angle = fmax(vec3_length(swing), 1e-4);

	axes[0] = spin_of(socket, sway.out[0], sway.out[1]);
	axes[1] = spin_of(socket, -sway.out[1], sway.out[0]);
	axes[2] = socket->axis;

	/* The derivative of the exponential map. */
	for (int i = 0; i < 2; i++) {
		const struct vec3 once = vec3_cross(swing, axes[i]),
				  twice = vec3_cross(swing, once);

		axes[i] = vec3_step(axes[i], once, (cos(angle) - 1) / (angle * angle));
		axes[i] = vec3_step(axes[i], twice, (angle - sin(angle)) / (angle * angle * angle));
		axes[i] = quat_rotate(untwist, axes[i]);
	}
}

bool
socket_is_stopped(const struct socket *socket, struct quat turn, int freedom, double step)
{
	if (freedom == 1)
		return fmin(socket->cone[0], socket->cone[1]) <= SHUT;
	const struct sway sway = sway_of(socket, turn);

	if (freedom == 0)
		return fmax(socket->cone[0], socket->cone[1]) <= SHUT ||
		       (step > 0 && share_of_cone(socket, sway.swing) >= 1 - TOUCH);
	return step > 0 ? sway.twist >= socket->most_twist - TOUCH
	                : sway.twist <= socket->least_twist + TOUCH;
}

/* Moves a swing to the nearest point of the ellipse, by Newton's method on Lagrange's multiplier.
 */
static void
bring_to_rim(const double cone[2], double swing[2])
{
	double multiplier =
		fmax(cone[0] * (fabs(swing[0]) - cone[0]), cone[1] * (fabs(swing[1]) - cone[1]));

	multiplier = fmax(multiplier, 0);
	for (int round = 0; round < 40; round++) {
		double excess = -1, slope = 0;

		for (int i = 0; i < 2; i++) {
			const double below = multiplier + cone[i] * cone[i],
				     share = cone[i] * swing[i] / below;

			excess += share * share;
			slope += 2 * share * share / below;
		}
		if (excess < 1e-14)
			break;
		multiplier += excess / slope;
	}
	for (int i = 0; i < 2; i++)
		swing[i] *= cone[i] * cone[i] / (multiplier + cone[i] * cone[i]);
}

struct quat
socket_move(const struct socket *socket, struct quat turn, const double steps[3])
{
	struct sway sway = sway_of(socket, turn);
	const double twist = clamp(sway.twist + steps[2], socket->least_twist, socket->most_twist);

	sway.swing[0] += steps[0] * sway.out[0] - steps[1] * sway.out[1];
	sway.swing[1] += steps[0] * sway.out[1] + steps[1] * sway.out[0];
	if (share_of_cone(socket, sway.swing) > 1)
		bring_to_rim(socket->cone, sway.swing);
	const struct quat swing = quat_from_spin(spin_of(socket, sway.swing[0], sway.swing[1]));

	return quat_near(quat_mul(quat_mul(socket->rest, swing),
	                          quat_from_spin(vec3_scale(socket->axis, twist))),
	                 turn);
}

void
socket_steps(const struct socket *socket, struct quat from, struct quat to, double steps[3])
{
	const struct sway here = sway_of(socket, from), there = sway_of(socket, to);
	const double first = there.swing[0] - here.swing[0],
		     second = there.swing[1] - here.swing[1];

	steps[0] = first * here.out[0] + second * here.out[1];
	steps[1] = second * here.out[0] - first * here.out[1];
	steps[2] = there.twist - here.twist;
}

struct leeway
socket_leeway(const struct socket *socket, struct quat turn)
{
	const struct sway sway = sway_of(socket, turn);
	const double share = share_of_cone(socket, sway.swing);
	const struct vec3 normal =
		vec3_unit(vec3(sway.swing[0] / (socket->cone[0] * socket->cone[0]),
	                       sway.swing[1] / (socket->cone[1] * socket->cone[1]), 0),
	                  vec3_axis(0));
	const double along = sway.swing[0] * normal.x + sway.swing[1] * normal.y;
	struct vec3 axes[3];

	socket_axes(socket, turn, axes);
	const struct mat3 rates = mat3_inverse(mat3_from_columns(axes[0], axes[1], axes[2]));

	return (struct leeway){
		share > 0 ? along / share - along : fmin(socket->cone[0], socket->cone[1]),
		sway.twist,
		vec3_step(
			vec3_scale(rates.rows[0], normal.x * sway.out[0] + normal.y * sway.out[1]),
			rates.rows[1], normal.y * sway.out[0] - normal.x * sway.out[1]),
		rates.rows[2]};
}
