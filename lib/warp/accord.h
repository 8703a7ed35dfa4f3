/* Whether two pictures show the same things where their depths say that they should. */
#pragma once

#include "warp/reference.h"

/*
 * Of two prepared pictures, as a correlation: 1 if they do, and about 0 by chance. The first one's
 * nearness is multiplied by `factor`. NaN if they share too little, or only a blank.
 */
double accord_measure(const struct reference pair[2], double factor);

/* A factor, of either sign, with which they agree well and far better than without; or else 1. */
double accord_find_factor(const struct reference pair[2]);
