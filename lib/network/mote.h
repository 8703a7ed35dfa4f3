/* A point with mass. All of lib/network is in SI units and the world's axes. */
#pragma once

#include "base/memory.h"
#include "math/vec3.h"

/* A step changes the velocity, and then moves it on at that. */
struct mote {
	struct vec3 place, velocity;
};

typedef LIST(struct mote) mote_list;
