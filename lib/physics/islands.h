/* Groups of bodies that act on each other, which are solved apart and sleep together. */
#pragma once

#include "physics/world.h"

/* Lists them, and wakes those in which anything stirs. */
bool islands_find(struct world *world, struct error *err);

/* After a step of so long, puts an island to sleep if it has been still for a while. */
void island_rest(struct world *world, const struct island *island, double seconds);

void islands_free(struct islands *islands);
