/* Points made ready for wrapping: never flat, and rounded to a grid that fits them closely. */
#pragma once

#include "convex/wrap.h"

struct cloud {
	struct vec3 *points;
	struct cell *cells; /* of each point */
	size_t count;
	size_t seed[4]; /* not in one plane */
	double blur;    /* how far from a plane the points that were meant to be in it may lie */
};

/* Of one point or more. Those that lie in a plane or a line become a very thin prism. */
bool cloud_make(struct cloud *cloud, const struct vec3 *points, size_t count, struct error *err);

/* Safe on a zeroed struct. */
void cloud_free(struct cloud *cloud);
