/* The narrow phase for one pair of parts, and the length of step that the pair calls for. */
#pragma once

#include "physics/world.h"

/* How far a part's surface may stray in a step, beyond where its centre's velocity takes it. */
double part_margin(const struct world *world, const struct part *part, double seconds);

/* Call it after a step of so long. It notes whether the pair has moved too little to need new
 * patches. */
void pair_finish(const struct world *world, struct pair *pair, double seconds);

/* Renews its touches and its pace. False only for lack of memory. */
bool pair_meet(const struct world *world, struct pair *pair, double seconds);
