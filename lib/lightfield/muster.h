/* Whether views without cameras have come in the order of their grid. */
#pragma once

#include "lightfield/stock.h"

/* Warns of the two neighbours that differ most, if that is far more than others do. */
bool lf_muster(const struct lf_stock *stock, const struct lf_layout *layout, struct error *err);
