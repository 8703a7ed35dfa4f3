/* Pearson's correlation, from pairs that come one at a time. */
#pragma once

#include <math.h>

/* Empty when zeroed. */
struct correlation {
	double count, a, b, aa, ab, bb;
};

static inline void
correlation_add(struct correlation *sums, double a, double b)
{
	sums->count++;
	sums->a += a;
	sums->b += b;
	sums->aa += a * a;
	sums->ab += a * b;
	sums->bb += b * b;
}

/* From -1 to 1; or `blank`, unless both vary by more than `least` on average. */
static inline double
correlation_of(const struct correlation *sums, double least, double blank)
{
	const double first = sums->count * sums->aa - sums->a * sums->a,
		     second = sums->count * sums->bb - sums->b * sums->b;

	return fmin(first, second) > pow(least * sums->count, 2)
	               ? (sums->count * sums->ab - sums->a * sums->b) / sqrt(first * second)
	               : blank;
}
