/* Encoding every view as finely as a size of file allows. */
#pragma once

#include "lightfield/press.h"

/* The file, with its head, is at least `ratio` times smaller than 8-bit RGB, or it is an error. */
bool lf_budget_encode(struct lf_press *press, double ratio, struct error *err);
