/* Comparisons for qsort and bsearch. No number may be NaN. */
#pragma once

#include <stdint.h>

/* -1, 0 or 1, as the first number is less, the same or more. They are read twice. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* The first order, with its ties broken by the second. */
static inline int
order_then(int first, int second)
{
	return first ? first : second;
}

static inline int
order_floats(const void *a, const void *b)
{
	return ORDER(*(const float *)a, *(const float *)b);
}

static inline int
order_doubles(const void *a, const void *b)
{
	return ORDER(*(const double *)a, *(const double *)b);
}

static inline int
order_ids(const void *a, const void *b)
{
	return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}
