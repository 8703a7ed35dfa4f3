/* Priority rendering (Regan and Pose 1994): cubes within cubes, each renewed half as often as the
 * last. */
#pragma once

#include "impostor/cube.h"

enum { PRIORITY_LEVELS = 5 };

/* Empty when zeroed. */
struct priority {
	struct cube cubes[PRIORITY_LEVELS]; /* from the nearest, which has the full rate */
};

bool priority_paste(struct priority *priority, struct cache *cache, struct error *err);
