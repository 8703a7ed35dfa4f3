/*
 * Space-time constraints (Witkin and Kass 1988): Newton's laws, the ground and the joints' limits
 * as constraints on a whole leap at once, and the effort of its muscles as the cost.
 */
#pragma once

#include "base/error.h"
#include "spacetime/leap.h"

/*
 * The weights of what is squared and counted as effort beside the hinges' torques. Without the
 * first three, which go by the mass above the foot, a light link would flail for nothing. Without
 * the fourth, the cheapest landing is on stiff legs.
 */
#define EFFORT_STRAIN 0.15 /* a hinge's angle from rest */
#define EFFORT_HASTE 0.03  /* its speed */
#define EFFORT_JOLT 0.01   /* its acceleration */
#define EFFORT_BLOW 0.8    /* the impulse of landing */
#define EFFORT_DRIFT 10    /* a change of angular momentum in flight */

/* Finds the unknowns of the leap of least effort. If there is none, the error says what stood most
 * in the way, and is not located. */
bool laws_solve(const struct leap *leap, double unknowns[LEAP_MOST_UNKNOWNS], struct error *err);
