/* How points move between the views of a slab, measured by optical flow. */
#pragma once

#include "lightfield/stock.h"

/* A point moves by its own amount times `way`, from one view to the next. */
struct lf_drift {
	double way[2][2]; /* to the next column and to the next row; right and down */
	double low, high; /* the amounts that the scene has, in pixels */
};

/* The longer of the ways has length 1. Which end of the amounts is the near one is not known. */
bool lf_drift_find(struct lf_drift *drift, const struct lf_stock *stock,
                   const struct lf_layout *layout, int threads, struct error *err);

/* For ways that are given, finds the amounts that are left when `known` motion is taken away. */
bool lf_drift_find_amounts(struct lf_drift *drift, const double known[2][2],
                           const struct lf_stock *stock, const struct lf_layout *layout, int slab,
                           int threads, struct error *err);
