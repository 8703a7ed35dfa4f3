/* Bounces, one pair at a time, so that a blow travels through a row of balls as it should. */
#pragma once

#include "physics/touch.h"

/*
 * If the bodies will meet within the substep, and fast enough, gives them Poisson's impulse with
 * friction, and moves them back by as much as they would have kept their old course. True if so.
 */
bool impact_resolve(struct touch *touch, double substep);
