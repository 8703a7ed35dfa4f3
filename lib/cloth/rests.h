/* Where a piece rests on obstacles and bodies, or soon may. */
#pragma once

#include "cloth/holds.h"

/* The obstacle that is nearest to a knot. */
struct nearness {
	bool is_near, is_held;
	struct vec3 normal;
};

/* Finds them for a round of so many seconds, from the time of the last seek, in which it stays in a
 * box. */
bool rests_find(struct piece *piece, const struct setting *setting, struct bounds box,
                double seconds, struct error *err);

/* Puts the piece outside them all, with friction, and pushes the bodies back. */
void rests_solve(struct piece *piece, struct setting *setting, struct instant instant);
