/* Which part of some motion is played, which way round, and how often. */
#pragma once

#include <math.h>

#include "base/error.h"

struct edit {
	double from, to; /* in the motion's own seconds; `to` is infinite if it is left open */
	double loops, speed;
	bool reverses;
	bool travels; /* each lap starts where the last one ended */
};

#define EDIT_NONE ((struct edit){.to = INFINITY, .loops = 1, .speed = 1})

struct moment {
	long lap;     /* from 0 */
	double phase; /* how far into the lap */
	double time;  /* of the motion */
};

/* Reads FROM:TO in seconds, where either may be left out. A fault is misuse. */
bool edit_parse_trim(struct edit *edit, const char *text, struct error *err);

/* Whether the motion must have a known end, and be read out of order. */
bool edit_rewinds(const struct edit *edit);

/* Ends an open edit at this time. One that starts after it is an error, which is not located. */
bool edit_close(struct edit *edit, double end, struct error *err);

/* How many of the motion's own seconds are played, in all the laps. */
double edit_length(const struct edit *edit);

/* The motion's time at this phase of a lap, which may run on past the lap's end. */
double edit_time(const struct edit *edit, double phase);

/* Where the motion is after so many of its seconds. A lap's end is the next one's start. */
struct moment edit_moment(const struct edit *edit, double played);
