/* A leg of two links that reaches for a place. Other nodes may lie between its three joints. */
#pragma once

#include "scene/scene.h"

struct leg {
	struct thing *hip, *knee, *ankle; /* posed */
	struct vec3 bend_axis; /* unit, in the hip's space: the shin turns about it to bend */
};

/* How far from the hip the ankle can get, as a share of how far it is. */
double leg_stretch(const struct leg *leg);

/*
 * Bends the knee in its own plane and within its limits, and swings the hip, to bring the ankle as
 * near to the goal as it can come. The foot turns with the shin.
 */
bool leg_reach(struct scene *scene, const struct leg *leg, struct vec3 goal, struct error *err);
