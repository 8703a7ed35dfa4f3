/* Moving points, sorted so that a member can quickly sense those around it. */
#pragma once

#include "base/simd.h"
#include "math/vec3.h"
#include "volume/point_grid.h"

struct crowd_point {
	float place[3], velocity[3];
};

/* Empty when zeroed. Fill `points`, and then sort it. */
struct crowd {
	LIST(struct crowd_point) points;
	struct point_grid grid;
	LIST(float) u, v, w; /* the velocities, in the grid's order */
	float reach;
};

/* Sums over the points within reach, each by a weight that falls from 1 to 0 with its distance. */
struct sensation {
	double weight;
	struct vec3 offset, velocity;
	struct vec3 push; /* of unit vectors away from those within the `room`, likewise weighted */
};

bool crowd_sort(struct crowd *crowd, double reach, struct error *err);

/*
 * A point that is exactly at the place is not counted. Distances for the push are as they will be
 * after `lead` seconds at this velocity. In a throng it takes a sample of bounded size, picked by
 * `chance`.
 */
struct glance {
	struct crowd_point from;
	float room, lead;
	uint32_t chance;
};

SIMD_DECLARE(struct sensation, crowd_sense,
             (const struct crowd *crowd, const struct glance *glance));

void crowd_free(struct crowd *crowd);
