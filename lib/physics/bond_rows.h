/* A joint as linear constraints on the velocities of its two bodies. */
#pragma once

#include "physics/bond.h"

enum row_role { ROW_HOLDS, ROW_LIMITS, ROW_DRIVES };

struct row {
	int slot;
	enum row_role role;
	/* Of a unit impulse on the second body; the first has their reaction. */
	struct vec3 linear, moments[2];
	double error;   /* or for a limit, the room that is left */
	double curving; /* the error's acceleration, at constant velocities */
	double speed;   /* that a motor wants */
};

/* Returns how many there are. It keeps a hinge's angle up to date. */
int bond_list_rows(struct bond *bond, struct row rows[ROW_COUNT]);

static inline double
row_speed(const struct bond *bond, const struct row *row)
{
	const struct motion_state *a = bond->ends[0].state, *b = bond->ends[1].state;

	return vec3_dot(vec3_sub(b->velocity, a->velocity), row->linear) +
	       vec3_dot(b->spin, row->moments[1]) - vec3_dot(a->spin, row->moments[0]);
}
