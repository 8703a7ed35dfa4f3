/* The search for the origin in the difference of two cores (Gilbert, Johnson and Keerthi 1988). */
#pragma once

#include "convex/solid.h"

/* A point of the second core less one of the first. */
struct difference {
	struct vec3 point, on_a;
};

struct simplex {
	int count;
	struct difference corners[4];
	double weights[4];
	struct vec3 nearest; /* to the origin: the weighted sum of the corners */
};

enum cores { CORES_FAR, CORES_APART, CORES_MEET };

/* The difference that is furthest along a direction. */
static inline struct difference
difference_toward(const struct solid *a, const struct solid *b, struct vec3 direction)
{
	const struct vec3 on_a = solid_support(a, vec3_negate(direction));

	return (struct difference){vec3_sub(solid_support(b, direction), on_a), on_a};
}

/* The least length that means anything between two solids. */
static inline double
difference_tolerance(const struct solid *a, const struct solid *b)
{
	return 1e-11 * (a->size < b->size ? a->size : b->size) + 4e-15 * (a->size + b->size);
}

/* Finds the weights and the nearest point, and drops the corners that this does not need. */
void simplex_solve(struct simplex *simplex);

struct vec3 simplex_on_a(const struct simplex *simplex);

/*
 * Gives up, with CORES_FAR, once they are known to be further apart than the limit. The axis, from
 * a toward b, comes in as a guess or as zero, and goes out as the unit vector that parted them
 * most.
 */
enum cores simplex_search(struct simplex *simplex, const struct solid *a, const struct solid *b,
                          double limit, struct vec3 *axis);
