/* The normal equations of a least-squares problem whose rows are sparse. */
#pragma once

#include "base/memory.h"
#include "blocks/sum.h"

/* Enough for a camera, and three coordinates at each end of an edge. */
enum { NORMAL_MOST_TERMS = 7 + 6 * SUM_MOST_TERMS };

/* One equation: the terms, each a slope times an unknown, should come to the target. */
struct normal_row {
	int count;
	struct sum_term terms[NORMAL_MOST_TERMS];
	double target;
};

void normal_row_add(struct normal_row *row, int unknown, double slope);

/* Empty when zeroed. */
struct normal {
	int count;
	double *matrix, *values; /* the upper triangle, and the right side */
	double *factors;
};

bool normal_create(struct normal *normal, int count, struct error *err);
void normal_clear(const struct normal *normal);
void normal_add(const struct normal *normal, const struct normal_row *row, double weight);

/* Adds the equation that one unknown is the target. */
void normal_pull(const struct normal *normal, int unknown, double target, double weight);

/*
 * Factors the matrix, with its diagonal raised by a share of itself and then by `floor`, which must
 * be above 0. Unknowns that share no row, as those of two cameras, cost little if they come first.
 */
void normal_factor(const struct normal *normal, double share, double floor);

/* Solves in place, by those factors. */
void normal_solve(const struct normal *normal, double *values);

void normal_free(struct normal *normal);
