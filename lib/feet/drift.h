/*
 * How feet slide when they ought to be still. Legs that are too long for the path of the hips
 * slide back by a steady share of the hips' speed, and legs that are too short are dragged on.
 * With that share put back, a contact is as easy to see as in a clean clip.
 */
#pragma once

#include "feet/walker.h"

struct drift {
	double share;  /* a point plus this much of its hip is still when it is on the ground */
	double speed;  /* how fast such a point usually slides */
	double noise;  /* and how fast it still does with the share put back */
	double ground; /* about the lowest that the feet stand */
};

/* Studies one shot. If it is a walk on the spot, its footprints are put on a belt that suits it. */
struct drift drift_study(struct walker *walker, struct span shot);

/* A point's place with the share put back. */
struct vec3 drift_place(const struct drift *drift, const struct footprint *print, enum point point);

/* The frames over which speed is measured for the step from one frame to the next. */
struct span drift_window(const struct walker *walker, struct span shot, long frame);
