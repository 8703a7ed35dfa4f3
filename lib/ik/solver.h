/*
 * Damped least squares, with damping that follows the error (Sugihara 2011). A joint at a limit
 * leaves the step to the others. A search that stalls starts again, from further off each time.
 */
#pragma once

#include "ik/jacobian.h"

/* In metres, and in radians. */
#define SOLVER_TOLERANCE 1e-5

/* Start with the first two members. */
struct solver {
	int restarts;
	bool roams; /* restarts may be anywhere, since no earlier pose is to be kept to */

	int rows;
	LIST(double) numbers;
	double *errors, *columns, *normal, *pulls, *steps;
	LIST(struct setting) saved;
};

/* Leaves the rig at its goals or as near as was found, and says how near. False only on error. */
bool solver_run(struct solver *solver, struct rig *rig, uint64_t seed, struct residual *left,
                struct error *err);

void solver_free(struct solver *solver);

static inline bool
residual_is_met(struct residual residual)
{
	return residual.metres <= SOLVER_TOLERANCE && residual.radians <= SOLVER_TOLERANCE;
}
