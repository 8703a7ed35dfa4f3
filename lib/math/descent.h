/* Least squares in a few unknowns, by Levenberg and Marquardt's method with slopes by differences.
 */
#pragma once

#include "base/memory.h"

enum { DESCENT_MOST_UNKNOWNS = 16 };

struct descent {
	int unknown_count; /* each of about the size of 1 */
	size_t miss_count;
	void (*measure)(double *misses, const double *unknowns, const void *context);
	const void *context;
};

/* Moves the unknowns downhill. Returns the sum of the squares of the misses, or infinity on error.
 */
double descent_run(const struct descent *descent, double *unknowns, struct error *err);
