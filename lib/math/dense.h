/* Small dense vectors and matrices. They are inline, so that a known size unrolls. */
#pragma once

#include <math.h>

static inline double
dense_dot(const double *a, const double *b, int count)
{
	double sum = 0;

#pragma GCC unroll 6
	for (int i = 0; i < count; i++)
		sum += a[i] * b[i];
	return sum;
}

/* Solves in place by Cholesky's method. Only the lower triangle is read. */
static inline __attribute__((always_inline)) void
dense_solve(double *matrix, double *values, int count)
{
#pragma GCC unroll 6
	for (int i = 0; i < count; i++) {
		double *row = matrix + i * count;

#pragma GCC unroll 6
		for (int j = 0; j < i; j++)
			row[j] = (row[j] - dense_dot(row, matrix + j * count, j)) *
			         matrix[j * count + j];
		row[i] = 1 / sqrt(fmax(row[i] - dense_dot(row, row, i), 1e-30));
		values[i] = (values[i] - dense_dot(row, values, i)) * row[i];
	}
	for (int i = count - 1; i >= 0; i--) {
		values[i] *= matrix[i * count + i];
		for (int j = 0; j < i; j++)
			values[j] -= matrix[i * count + j] * values[i];
	}
}
