/* From rotations back to angles. */
#pragma once

#include "math/quat.h"

/*
 * Undoes quat_from_euler, for an order of three different axes. Of all the angles that give the
 * rotation, it takes those nearest to what `degrees` holds, so that a sequence has no jumps.
 */
void euler_follow(double degrees[3], struct quat rotation, const char *order);
