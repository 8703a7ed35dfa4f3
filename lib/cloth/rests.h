/* Where a piece rests on obstacles and bodies, or soon may. */
#pragma once

#include "cloth/holds.h"

/* The obstacle that is nearest to a knot. */
struct nearness {
	bool is_near, is_held;
	struct vec3 normal;
	double gap;
	size_t bed;      /* the firmest body that it lies against, */
	double bed_give; /* and how much that gives; infinite if there is none */
};

/*
 * Finds them for a round of so many seconds, from the time of the last seek, in which it stays in a
 * box.
 */
bool rests_find(struct piece *piece, const struct setting *setting, struct bounds box,
                double seconds, struct error *err);

/* Puts the piece outside them all, with friction, and pushes the bodies back. */
void rests_solve(struct piece *piece, struct setting *setting, struct instant instant);

/* The place or the velocity of the point that rests. */
static inline struct vec3
rest_blend(const struct bead *beads, const struct rest_point *rest)
{
	struct vec3 sum = {0};

	for (int i = 0; i < rest->count; i++)
		sum = vec3_step(sum, bead_vector(beads[rest->knots[i]]), rest->weights[i]);
	return sum;
}
