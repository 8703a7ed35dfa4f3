/* How firmly the marks hold each unknown, from the inverse of the normal equations. */
#pragma once

#include "blocks/solution.h"

/*
 * Chooses the unknown that gives the scale, and leaves the equations factored with that held. Fails
 * if anything is then still free.
 */
bool solution_find_anchor(struct solution *solution, struct error *err);

void solution_warn_of_doubt(const struct solution *solution, const struct error *err);
