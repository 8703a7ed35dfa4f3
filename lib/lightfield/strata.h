/*
 * Which depths each part of a view has, so that a ray steps only through those. The levels fall
 * into 64 strata, and a mask has a bit for each, with the furthest lowest.
 */
#pragma once

#include "lightfield/view.h"

enum { LF_STRATA = 64 };

/* How many masks a view of this size needs. */
size_t lf_strata_count(int width, int height);

/* Makes the view's masks from its levels. */
void lf_strata_chart(struct lf_view *view);

/* The mask of at least the pixels from `low` to `high`, which are in the view. */
uint64_t lf_strata_within(const struct lf_view *view, const int low[2], const int high[2]);
