/* Solves a rig whose goals may have any weights. */
#pragma once

#include "ik/solver.h"

/* Empty when zeroed. */
struct blend {
	LIST(struct link) firm; /* the links, as the goals of full weight alone leave them */
};

/*
 * Each joint goes, by the weight, from where the goals of full weight alone would have it to where
 * all goals would. Then the first are met again. `left` is what was left with all of them at full
 * weight.
 */
bool blend_solve(struct blend *blend, struct solver *solver, struct rig *rig,
                 const struct recall *recall, struct residual *left, struct error *err);

void blend_free(struct blend *blend);
