/*
 * What every solver but that of rigid bodies looks like.
 *
 * A frame is cut into slices of at most a sixtieth of a second. In each, the rigid bodies move on,
 * and then each solver steps. After the last, each publishes; and then each heeds what the frame
 * has declared and changed, which so takes effect from that frame on. The first frame is only
 * heeded.
 */
#pragma once

#include "soft/setting.h"

/* A thing that a solver runs. It has been marked as simulated. */
struct member {
	struct thing *thing; /* may be `dropped` in step and publish, but never in heed */
	void *state;         /* the solver's own; NULL when it is first heeded */
};

struct troupe {
	LIST(struct member) members; /* as declared; never empty when a solver is called */
	void *shared;                /* the solver's own; NULL at first */
};

typedef bool solver_call(struct troupe *troupe, struct setting *setting, struct error *err);

/* For a call in which a solver has nothing to do. */
solver_call solver_idle;

struct solver {
	enum kind kinds[2]; /* of its members; the same twice if there is only one */
	solver_call *heed;  /* also writes the state in which a new member starts */
	solver_call *step;
	solver_call *publish;
	void (*free_state)(void *state);   /* both are safe on NULL */
	void (*free_shared)(void *shared); /* or NULL */
};

extern const struct solver pane_solver, network_solver, cloth_solver, flock_solver, particle_solver,
	sway_solver;
