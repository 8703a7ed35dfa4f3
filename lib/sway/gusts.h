/* The scene's winds as Neyret (1995) shapes them for a field. */
#pragma once

#include "physics/air.h"

/*
 * Gusts travel down each wind, once a period, with a sudden attack and a slow fall. Its turbulence
 * blows across it, and travels with them. Their mean is the wind's own.
 */
struct vec3 gusts_velocity(const struct air *air, struct vec3 place, double time);
