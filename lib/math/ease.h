/* The gentle way from 0 to 1. */
#pragma once

#include "math/vec3.h"

/* The cubic that is at rest at both ends. Beyond them it holds. */
static inline double
ease(double share)
{
	share = clamp(share, 0, 1);
	return share * share * (3 - 2 * share);
}
