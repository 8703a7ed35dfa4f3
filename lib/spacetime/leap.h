/*
 * One jump of a linkage, in its units, as a function of time and of some unknowns. Each angle is a
 * cubic B-spline in each phase, and in flight the centre of mass follows a parabola.
 */
#pragma once

#include "spacetime/linkage.h"

enum phase { PHASE_PUSH, PHASE_FLIGHT, PHASE_LANDING, PHASE_COUNT };

enum { LEAP_SPANS = 14, LEAP_CONTROLS = LEAP_SPANS + 3 };

/* The unknowns that follow the control points. */
enum leap_extra {
	EXTRA_PLACE_X, /* these five are of the centre of mass, at take-off */
	EXTRA_PLACE_Y,
	EXTRA_VELOCITY_X,
	EXTRA_VELOCITY_Y,
	EXTRA_MOMENTUM,
	EXTRA_FLIGHT, /* these two share out the time, so that any values are legal */
	EXTRA_PUSH,
	EXTRA_COUNT,
};

enum { LEAP_MOST_UNKNOWNS = PHASE_COUNT * LEAP_CONTROLS * MOST_LINKS + EXTRA_COUNT };

/* What is asked for. */
struct leap {
	struct linkage linkage;
	struct vec2 to;  /* from where the foot starts */
	double clear;    /* the height of a hurdle half way */
	double duration; /* of all three phases */
	double flight;   /* less than that; 0 leaves it open */
};

struct instant {
	struct posture posture;
	struct movement movement;
	struct point_motion foot; /* its pivot */
};

/* Where these are among the unknowns. */
int leap_control(const struct leap *leap, enum phase phase, int control, int link);
int leap_extra(const struct leap *leap, enum leap_extra extra);

/* The span, and so the first of the four control points, that holds a share of a phase. */
int leap_span(double share);

/* The height, above the start, that the foot must have half way. */
double leap_summit(const struct leap *leap);

/* A time in the air that suits the distance, and one for the whole jump. */
double leap_usual_flight(const struct leap *leap);
double leap_usual_duration(const struct leap *leap);

/*
 * Sets the unknowns for a flight of about this length, with a crouch before and after it. That goes
 * `bend` radians further the way that the first link leans. They obey no laws yet.
 */
void leap_guess(const struct leap *leap, double flight, double bend, double *unknowns);

/* How long a phase lasts. */
double leap_length(const struct leap *leap, const double *unknowns, enum phase phase);

/* The state at a share, from 0 to 1, of a phase. */
void leap_sample(const struct leap *leap, const double *unknowns, enum phase phase, double share,
                 struct instant *instant);

/* The state at a time from its start. Before and after it, that is rest. */
void leap_at(const struct leap *leap, const double *unknowns, double time, struct instant *instant);
