/* The speed curve of a path or a clip: how much of it is done by when, fitted to a fixed time. */
#pragma once

#include "scene/thing.h"

/* With only its times given, it is steady. */
struct pace {
	double start, duration; /* seconds */
	LIST(struct pace_knot) knots;
};

/* Takes the shape from a record's `ease` or `speeds`. The error is not located. */
bool pace_shape(struct pace *pace, const struct thing *record, struct error *err);

/* The share that is done, from 0 to 1. */
double pace_progress(const struct pace *pace, double time);

/* How fast that rises, per second. Beyond the ends it keeps the value at the nearer one. */
double pace_speed(const struct pace *pace, double time);

void pace_free(struct pace *pace);
