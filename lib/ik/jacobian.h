/* How far a posed rig's active goals are from being met, and how each freedom would change that. */
#pragma once

#include "ik/rig.h"

/* What is left to go. */
struct residual {
	double metres, radians;
};

/*
 * A place takes three rows, a pose six, an aim two and a pole one. Rows are in radians, or in
 * shares of the rig's reach.
 */
int jacobian_rows(const struct rig *rig);

/* Fills in the rows' errors, and returns the sum of their squares. `worst` is over all of them. */
double jacobian_errors(const struct rig *rig, double *errors, struct residual *worst);

/* Fills in a column of so many rows for each freedom. */
void jacobian_fill(const struct rig *rig, double *columns, int rows);

/* That of one goal, active or not, without its pole. */
struct residual goal_residual(const struct rig *rig, const struct goal *goal);

/* The radians by which a goal's elbow must turn, about the line from shoulder to end, to face its
 * pole. */
double goal_swivel(const struct rig *rig, const struct goal *goal);
