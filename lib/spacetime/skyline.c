#include "spacetime/skyline.h"

#include <math.h>

#include "base/memory.h"
#include "math/dense.h"

static double *
row_of(const struct skyline *matrix, int row)
{
	return matrix->cells + (size_t)row * (size_t)matrix->size;
}

bool
skyline_make(struct skyline *matrix, int size, struct error *err)
{
	*matrix = (struct skyline){
		.size = size,
		.first = memory_new((size_t)size, sizeof(int), err),
		.cells = memory_new((size_t)size * (size_t)size, sizeof(double), err),
	};
	if (!matrix->first || !matrix->cells)
		return false;
	for (int i = 0; i < size; i++)
		matrix->first[i] = i;
	return true;
}

void
skyline_couple(struct skyline *matrix, const int *rows, int count)
{
	for (int i = 0; i < count; i++)
		if (matrix->first[rows[i]] > rows[0])
			matrix->first[rows[i]] = rows[0];
}

void
skyline_reset(struct skyline *matrix, double diagonal)
{
	for (int i = 0; i < matrix->size; i++) {
		double *row = row_of(matrix, i);

		for (int j = matrix->first[i]; j < i; j++)
			row[j] = 0;
		row[i] = diagonal;
	}
}

void
skyline_add_square(struct skyline *matrix, const int *rows, const double *vector, int count)
{
	for (int i = 0; i < count; i++) {
		double *row = row_of(matrix, rows[i]);
		const double factor = vector[i];

		for (int j = 0; j <= i && factor != 0; j++)
			row[rows[j]] += factor * vector[j];
	}
}

static void
factorise(struct skyline *matrix)
{
	for (int i = 0; i < matrix->size; i++) {
		double *row = row_of(matrix, i);

		for (int j = matrix->first[i]; j <= i; j++) {
			const double *above = row_of(matrix, j);
			const int from = matrix->first[matrix->first[i] > matrix->first[j] ? i : j];
			const double left = row[j] - dense_dot(row + from, above + from, j - from);

			row[j] = j < i ? left / above[j] : sqrt(fmax(left, 1e-30));
		}
	}
}

void
skyline_solve(struct skyline *matrix, double *values)
{
	factorise(matrix);
	for (int i = 0; i < matrix->size; i++) {
		const double *row = row_of(matrix, i);
		const int from = matrix->first[i];

		values[i] = (values[i] - dense_dot(row + from, values + from, i - from)) / row[i];
	}
	for (int i = matrix->size - 1; i >= 0; i--) {
		const double *row = row_of(matrix, i);

		values[i] /= row[i];
		for (int j = matrix->first[i]; j < i; j++)
			values[j] -= row[j] * values[i];
	}
}

void
skyline_free(struct skyline *matrix)
{
	free(matrix->first);
	free(matrix->cells);
	*matrix = (struct skyline){0};
}
