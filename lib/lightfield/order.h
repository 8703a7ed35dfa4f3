/* Which views each is predicted from. */
#pragma once

#include "lightfield/layout.h"

/* The tiers below this one are the anchors: the middle view, its row and column, and the rest. */
enum { LF_FIRST_BETWEEN = 3 };

/* Sets the tier and the references of every entry. */
void lf_order_views(const struct lf_layout *layout);

/* How much an error in each view matters, with all that inherit it. It is 1 for the last. */
void lf_order_worth(const struct lf_layout *layout, double *worth);
