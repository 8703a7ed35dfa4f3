/* Where the views of each slab were taken from, and the depths that they show. */
#pragma once

#include "lightfield/stock.h"

/*
 * Fills in the layout's slabs, from the views' cameras if those make a slab, and otherwise from
 * the pictures alone. The stock is told when its depths are of no use.
 */
bool lf_survey(struct lf_layout *layout, struct lf_stock *stock, int threads, struct error *err);
