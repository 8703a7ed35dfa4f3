/*
 * Space-time constraints (Witkin and Kass 1988): Newton's laws, the ground and the joints' limits
 * as constraints on a whole leap at once, and the effort of its muscles as the cost.
 */
#pragma once

#include "spacetime/leap.h"

#include "base/error.h"

/* Finds the unknowns of the leap of least effort. If there is none, the error says what stood most
 * in the way, and is not located. */
bool laws_solve(const struct leap *leap, double unknowns[LEAP_MOST_UNKNOWNS], struct error *err);
