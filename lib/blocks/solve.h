/* photomodel solve: from blocks and marks to a scene, with reports. See pegbar-photomodel(1). */
#pragma once

#include "base/error.h"

struct solve_params {
	const char *const *paths;                            /* ends with NULL */
	const char *output, *errors, *dimensions, *overlays; /* each may be NULL */
	double ground; /* how far a floor reaches beyond the blocks; 0 for none */
	int seed, threads;
	bool plain;
};

bool blocks_solve(const struct solve_params *params, struct error *err);
