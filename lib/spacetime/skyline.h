/* A symmetric matrix whose rows start late: a band, with a few full rows at its foot. */
#pragma once

#include "base/error.h"

struct skyline {
	int size;
	int *first;    /* the first column that each row may fill */
	double *cells; /* size by size, of which only the lower triangle is used */
};

/* Makes one that has only its diagonal. */
bool skyline_make(struct skyline *matrix, int size, struct error *err);

/* Makes room for products of these rows, which must be in rising order. */
void skyline_couple(struct skyline *matrix, const int *rows, int count);

/* Makes it the identity times a number. */
void skyline_reset(struct skyline *matrix, double diagonal);

/* Adds the product with itself of a vector that fills only some coupled rows. */
void skyline_add_square(struct skyline *matrix, const int *rows, const double *vector, int count);

/* Solves a positive definite system in place, by Cholesky's method. The matrix is spoilt. */
void skyline_solve(struct skyline *matrix, double *values);

/* Safe on a zeroed struct. */
void skyline_free(struct skyline *matrix);
