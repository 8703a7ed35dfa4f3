/* How far goals are from being met, and how each freedom of a posed rig would change that. */
#pragma once

#include "ik/rig.h"

/* What is left to go. */
struct residual {
	double metres, radians;
};

/*
 * Each goal has three rows for its position, and three more if it turns. Rows are in radians, or in
 * shares of a goal's reach; so are freedoms, with a metre for the reach.
 */
int jacobian_rows(const struct rig *rig);

/* Fills in the rows' errors, and returns the sum of their squares. `worst` is over all goals. */
double jacobian_errors(const struct rig *rig, double *errors, struct residual *worst);

/* Fills in a column of so many rows for each freedom. */
void jacobian_fill(const struct rig *rig, double *columns, int rows);

/* Moves every bone by its freedoms' steps, as far as its limits allow. */
void jacobian_move(struct rig *rig, const double *steps);
