/* Several clips as one, side by side. */
#pragma once

#include "stage/study.h"

/*
 * Runs each operand's keys at the rate of the first, and studies the clips together: in metres with
 * y up, on one floor, facing one way from starting places in a line, each in a colour of its own.
 */
bool row_study(struct study *study, const struct stage_params *params, const char *const *paths,
               struct error *err);
