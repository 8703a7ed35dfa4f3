#include "blocks/normal.h"

#include <string.h>

#include "math/dense.h"
#include "math/least.h"

void
normal_row_add(struct normal_row *row, int unknown, double slope)
{
	for (int i = 0; i < row->count; i++)
		if (row->terms[i].unknown == unknown) {
			row->terms[i].factor += slope;
			return;
		}
	row->terms[row->count++] = (struct sum_term){unknown, slope};
}

bool
normal_create(struct normal *normal, int count, struct error *err)
{
	const size_t side = (size_t)count;

	if (!(normal->matrix = memory_new(side * (2 * side + 1), sizeof *normal->matrix, err)))
		return false;
	normal->count = count;
	normal->values = normal->matrix + side * side;
	normal->factors = normal->values + side;
	return true;
}

void
normal_clear(const struct normal *normal)
{
	memset(normal->matrix, 0,
	       (size_t)(normal->factors - normal->matrix) * sizeof *normal->matrix);
}

void
normal_add(const struct normal *normal, const struct normal_row *row, double weight)
{
	const struct sum_term *end = row->terms + row->count;

	for (const struct sum_term *a = row->terms; a < end; a++) {
		normal->values[a->unknown] += weight * a->factor * row->target;
		for (const struct sum_term *b = a; b < end; b++)
			normal->matrix[a->unknown < b->unknown
			                       ? a->unknown * normal->count + b->unknown
			                       : b->unknown * normal->count + a->unknown] +=
				weight * a->factor * b->factor;
	}
}

void
normal_pull(const struct normal *normal, int unknown, double target, double weight)
{
	normal->matrix[unknown * (normal->count + 1)] += weight;
	normal->values[unknown] += weight * target;
}

/* As L D L^T, with the inverse of D on the diagonal. */
void
normal_factor(const struct normal *normal, double share, double floor)
{
	const int count = normal->count;
	double *factors = normal->factors;

	memcpy(factors, normal->matrix, (size_t)count * (size_t)count * sizeof *factors);
	for (int i = 0; i < count; i++) {
		double *row = factors + i * count;

		row[i] = 1 /
		         greater(row[i] + share * normal->matrix[i * (count + 1)] + floor, floor);
		for (int j = i + 1; j < count; j++) {
			const double part = row[j] * row[i];

			for (int k = j; part != 0 && k < count; k++)
				factors[j * count + k] -= part * row[k];
		}
	}
}

void
normal_solve(const struct normal *normal, double *values)
{
	const int count = normal->count;

	for (int i = 0; i < count; i++) {
		const double *row = normal->factors + i * count, part = values[i] * row[i];

		for (int j = i + 1; j < count; j++)
			values[j] -= part * row[j];
	}
	for (int i = count - 1; i >= 0; i--) {
		const double *row = normal->factors + i * count;

		values[i] = (values[i] - dense_dot(row + i + 1, values + i + 1, count - i - 1)) *
		            row[i];
	}
}

void
normal_free(struct normal *normal)
{
	free(normal->matrix);
	*normal = (struct normal){0};
}
