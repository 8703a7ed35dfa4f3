/* Uses the freedom that goals leave over to come nearer to a preferred pose. */
#pragma once

#include "ik/stepper.h"

/*
 * Toward each link's own preferred setting, or given `target`, toward those with equal strength.
 * The joints move by no more than `budget` radians in all, and the goals are met no worse than
 * before.
 */
void relax(struct stepper *stepper, const struct setting *target, double budget);
