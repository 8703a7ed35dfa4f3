/* Takes pieces through a slice of time. */
#pragma once

#include "cloth/folds.h"

/* They go in step, and meet each other. `folds` is scratch. */
bool steps_take(struct piece *const *pieces, size_t count, struct folds *folds,
                struct setting *setting, struct error *err);

/* All that a piece may reach in so many seconds. */
struct bounds steps_reach(const struct piece *piece, double seconds);

/* Draws a piece in to its holds, where they have been put elsewhere, without setting it going. */
bool steps_settle(struct piece *piece, const struct setting *setting, struct error *err);
