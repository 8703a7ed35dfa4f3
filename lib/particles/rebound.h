/* How one particle meets the obstacles in its way. */
#pragma once

#include "particles/swarm.h"

/* One step of one particle, first as if nothing were in the way. */
struct hop {
	struct vec3 start, end;
	struct vec3 velocity, hastening; /* at the end, and its steady rate of change */
	double seconds;

	/* Its first blow, as opposed to merely resting on something. */
	bool has_struck;
	double time_left;
	struct vec3 place, normal, parting;
};

/*
 * Changes the end of a hop so that the way to it is clear, while the obstacles move on for
 * `passing` seconds; with 0 they stand still. One that dies ends where it strikes. It pushes bodies
 * only if the particles have mass and time is passing, and otherwise changes nothing else.
 * Returns whether it met anything.
 */
bool rebound_hop(struct hop *hop, const struct manner *manner, struct surroundings *surroundings,
                 double passing);
