/* Aiming: the two-point boundary problem of one body's flight, solved by shooting. */
#pragma once

#include "physics/world.h"

/* Gives a body the velocity that brings its centre to the target after so long. False if none is
 * found. */
bool launch_aim(const struct world *world, struct body *body, struct vec3 target, double seconds);
