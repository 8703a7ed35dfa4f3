/* Small dense vectors and matrices. They are inline, so that a known size unrolls. */
#pragma once

#include <stddef.h>

#include "base/simd.h"

static inline double
dense_dot(const double *a, const double *b, int count)
{
	double sum = 0;

#pragma GCC unroll 6
	for (int i = 0; i < count; i++)
		sum += a[i] * b[i];
	return sum;
}

/*
 * Solves a positive definite system in place, as L D L^T. Only the upper triangle is read. Taking a
 * whole row away at a time leaves the processor many sums to work on at once.
 */
ALWAYS_INLINE void
dense_solve(double *restrict matrix, double *restrict values, int count)
{
#pragma GCC unroll 6
	for (int i = 0; i < count; i++) {
		double *row = matrix + i * count;

		row[i] = 1 / (row[i] > 1e-30 ? row[i] : 1e-30);
#pragma GCC unroll 6
		for (int j = i + 1; j < count; j++) {
			const double share = row[j] * row[i];

#pragma GCC unroll 6
			for (int k = j; k < count; k++)
				matrix[j * count + k] -= share * row[k];
			values[j] -= share * values[i];
		}
	}
#pragma GCC unroll 6
	for (int i = count - 1; i >= 0; i--) {
		values[i] *= matrix[i * count + i];
#pragma GCC unroll 6
		for (int j = 0; j < i; j++)
			values[j] -= matrix[j * count + i] * values[i];
	}
}

/* Adds a vector's product with itself to the upper triangle, and to little else. */
ALWAYS_INLINE void
dense_add_square(double *restrict matrix, const double *restrict vector, int count)
{
#pragma GCC unroll 6
	for (int i = 0; i < count; i++)
#pragma GCC unroll 6
		for (int j = i & ~1; j < count; j++)
			matrix[i * count + j] += vector[i] * vector[j];
}

/* Moves each value so much of the way to its aim. */
static inline void
dense_approach(float *values, const float *aims, size_t count, float share)
{
	for (size_t i = 0; i < count; i++)
		values[i] += (aims[i] - values[i]) * share;
}
