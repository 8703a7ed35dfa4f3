#include "math/descent.h"

#include <math.h>
#include <string.h>

#include "math/dense.h"

enum { MOST_ROUNDS = 200, MOST = DESCENT_MOST_UNKNOWNS };

#define NUDGE 1e-6

static double
cost_at(const struct descent *descent, const double *unknowns, double *misses)
{
	descent->measure(misses, unknowns, descent->context);
	return dense_dot(misses, misses, (int)descent->miss_count);
}

/* A row for each unknown. */
static void
find_slopes(double *slopes, const struct descent *descent, const double *unknowns,
            const double *misses)
{
	for (int i = 0; i < descent->unknown_count; i++, slopes += descent->miss_count) {
		double moved[MOST];

		memcpy(moved, unknowns, (size_t)descent->unknown_count * sizeof *moved);
		moved[i] += NUDGE;
		descent->measure(slopes, moved, descent->context);
		for (size_t k = 0; k < descent->miss_count; k++)
			slopes[k] = (slopes[k] - misses[k]) / NUDGE;
	}
}

static void
step(double *moved, const struct descent *descent, const double *unknowns, const double *misses,
     const double *slopes, double damping)
{
	const int count = descent->unknown_count, length = (int)descent->miss_count;
	double matrix[MOST * MOST] = {0};

	for (int i = 0; i < count; i++) {
		const double *row = slopes + (size_t)i * descent->miss_count;

		moved[i] = -dense_dot(row, misses, length);
		for (int k = i; k < count; k++)
			matrix[i * count + k] =
				dense_dot(row, slopes + (size_t)k * descent->miss_count, length);
		matrix[i * count + i] *= 1 + damping;
	}
	dense_solve(matrix, moved, count);
	for (int i = 0; i < count; i++)
		moved[i] += unknowns[i];
}

double
descent_run(const struct descent *descent, double *unknowns, struct error *err)
{
	const size_t count = descent->miss_count;
	double *misses =
		memory_new(count, (size_t)(descent->unknown_count + 2) * sizeof *misses, err);

	if (!misses)
		return INFINITY;
	double *tried = misses + count, *slopes = tried + count,
	       cost = cost_at(descent, unknowns, misses), damping = 1e-2;

	find_slopes(slopes, descent, unknowns, misses);
	for (int round = 0; round < MOST_ROUNDS && damping < 1e9; round++) {
		double moved[MOST] = {0};

		step(moved, descent, unknowns, misses, slopes, damping);
		const double lower = cost_at(descent, moved, tried);

		damping *= lower < cost ? 0.25 : 6;
		if (!(lower < cost))
			continue;
		cost = lower;
		memcpy(unknowns, moved, (size_t)descent->unknown_count * sizeof *moved);
		memcpy(misses, tried, count * sizeof *misses);
		find_slopes(slopes, descent, unknowns, misses);
	}
	free(misses);
	return cost;
}
