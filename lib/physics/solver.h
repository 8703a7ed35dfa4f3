/* One step of one island, as substeps of leapfrog that each solve every constraint once. */
#pragma once

#include "physics/world.h"

/* The longest substep, at the usual quality. */
#define LONGEST_SUBSTEP (1.0 / 240)

void island_step(struct world *world, const struct island *island, double seconds);

/* Has the processor start to bring in what that will need, since a large world is in no cache. */
void island_fetch(struct world *world, const struct island *island);
