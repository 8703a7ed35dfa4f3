/* Makes room, smoothly, for locked feet: above the floor, and within reach of the hips. */
#pragma once

#include "feet/walker.h"

/* Adds to a foot's `changes` in one shot, so that none of its points is below the floor. */
void clearance_lift_foot(const struct walker *walker, struct foot *foot, struct span shot);

/* Fills in `crouch`, once the feet have all their changes. */
void clearance_lower_body(struct walker *walker, struct span shot);
