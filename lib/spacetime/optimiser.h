/*
 * Least squares under constraints, by an augmented Lagrangian and damped Gauss-Newton steps. A
 * problem is a set of blocks, each of which makes some rows from a few of the unknowns. It is fast
 * if those are neighbours, or among the last. Rows and unknowns should be about 1 in size.
 */
#pragma once

#include "base/error.h"

enum { BLOCK_MOST_READS = 128, BLOCK_MOST_ROWS = 160 };

enum row_kind {
	ROW_COST,     /* its square is to be small */
	ROW_ZERO,     /* it must be 0 */
	ROW_POSITIVE, /* it must be 0 or more */
};

struct row {
	double value;
	enum row_kind kind;
	int label; /* the caller's own */
};

struct rows {
	int count;
	struct row items[BLOCK_MOST_ROWS];
};

struct problem {
	int unknown_count, block_count;
	const void *context;

	/* How much more a constraint weighs than a cost at first. A soft start finds better minima,
	 * but may settle where the constraints cannot be met. */
	double stiffness;

	/* Lists in rising order the unknowns that a block may change, and returns their count. */
	int (*reads)(const void *context, int block, int *unknowns);

	/* Adds its rows, which must be of the same kinds every time. */
	void (*evaluate)(const void *context, int block, const double *unknowns, struct rows *rows);
};

struct outcome {
	bool feasible;
	double cost;      /* the sum of squares */
	double violation; /* of the constraint that is furthest from holding */
	int label;        /* of that one */
};

/* Moves the unknowns from a guess to a nearby minimum. It fails only for want of memory. */
bool optimise(const struct problem *problem, double *unknowns, struct outcome *outcome,
              struct error *err);
