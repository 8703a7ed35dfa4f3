/* Threads and creases in the form that the vector code wants. */
#pragma once

#include "cloth/piece.h"

/* Shares them out among batches. */
bool batches_arrange(struct piece *piece, struct error *err);

/* Weighs the knots and fills the batches in, for steps of this length. */
void batches_tune(struct piece *piece, double step);
