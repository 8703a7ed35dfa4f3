/*
 * A limited ball or a saddle, as a twist about its axis and then a swing of that axis, both from
 * the declared rotation (Grassia 1998). Its freedoms are two swings and the twist. On the rim of
 * its cone the swings are outward and along the rim, so each limit stops just one freedom. Angles
 * are in radians.
 */
#pragma once

#include "math/quat.h"

struct socket {
	struct quat rest;
	struct vec3 axis, across[2];
	double cone[2]; /* the most swing about each of `across` */
	double least_twist, most_twist;
};

/* The cone and the twists are in degrees here. */
struct socket socket_make(struct quat rest, struct vec3 axis, const double cone[2],
                          double least_twist, double most_twist);

/* The axis of each freedom, in the turned joint's space. Its length is the rate of turning. */
void socket_axes(const struct socket *socket, struct quat turn, struct vec3 axes[3]);

/* Whether a limit stops a freedom from moving in the direction of this step. */
bool socket_is_stopped(const struct socket *socket, struct quat turn, int freedom, double step);

/* The legal rotation nearest to where the steps lead. */
struct quat socket_move(const struct socket *socket, struct quat turn, const double steps[3]);

/* The steps that lead to another rotation. */
void socket_steps(const struct socket *socket, struct quat from, struct quat to, double steps[3]);

/* How a rotation stands to its limits, and the gradients of that for a spin in the joint's space.
 */
struct leeway {
	double swing; /* that is left, toward the rim; below 0 beyond it */
	double twist; /* that it has */
	struct vec3 outward, twisting;
};

struct leeway socket_leeway(const struct socket *socket, struct quat turn);
