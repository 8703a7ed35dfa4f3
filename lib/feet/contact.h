/* Finds when each point of a foot is on the ground, from its speed and its height. */
#pragma once

#include "feet/walker.h"

/* Fills in `is_held` for every foot in one shot. */
void contact_find(struct walker *walker, struct span shot);
