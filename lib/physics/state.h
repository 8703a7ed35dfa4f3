/* Where a rigid body is and how it moves, in metres, radians and seconds, and in the world's axes.
 */
#pragma once

#include "math/affine.h"
#include "math/mat3.h"

struct motion_state {
	struct vec3 velocity, spin;
	struct vec3 shift, twirl; /* the sums of those over the step so far */
	double lightness;         /* 1 over the mass; 0 for what gives way to nothing */
	struct mat3 agility;      /* the same for the inertia */
	struct vec3 centre;
	struct quat turn;
	struct vec3 pull; /* its acceleration if nothing held it */
};

static inline struct vec3
state_velocity_at(const struct motion_state *state, struct vec3 arm)
{
	return vec3_add(state->velocity, vec3_cross(state->spin, arm));
}

/* An impulse, and its moment about the centre. A sign of -1 gives the reaction. */
static inline void
state_push(struct motion_state *state, struct vec3 impulse, struct vec3 moment, double sign)
{
	state->velocity = vec3_step(state->velocity, impulse, sign * state->lightness);
	state->spin = vec3_step(state->spin, mat3_apply(state->agility, moment), sign);
}

/* The change in a point's velocity from an impulse there. */
static inline struct vec3
state_give(const struct motion_state *state, struct vec3 arm, struct vec3 impulse)
{
	return vec3_step(vec3_cross(mat3_apply(state->agility, vec3_cross(arm, impulse)), arm),
	                 impulse, state->lightness);
}

/* A rotation, turned on by a spin vector. */
static inline struct quat
turned_by(struct quat turn, struct vec3 spin)
{
	const double square = vec3_dot(spin, spin);

	if (square > 1e-3)
		return quat_unit(quat_mul(quat_from_spin(spin), turn));
	const struct vec3 v = vec3_scale(spin, 0.5 - square * (1.0 / 48));
	const struct quat q = quat_mul((struct quat){1 - square * (1.0 / 8), v.x, v.y, v.z}, turn);
	const double mend = 1.5 - 0.5 * quat_dot(q, q);

	return (struct quat){q.w * mend, q.x * mend, q.y * mend, q.z * mend};
}

/* Moves it on at its present velocity and spin. */
static inline void
state_coast(struct motion_state *state, double seconds)
{
	state->shift = vec3_step(state->shift, state->velocity, seconds);
	state->twirl = vec3_step(state->twirl, state->spin, seconds);
	state->centre = vec3_step(state->centre, state->velocity, seconds);
	state->turn = turned_by(state->turn, vec3_scale(state->spin, seconds));
}

static inline struct affine
state_pose(const struct motion_state *state)
{
	return affine_rigid(state->centre, state->turn);
}
