/* The heading over rows of colours. */
#pragma once

#include "stream/table.h"

/* Columns are read by their place, so a heading such as "b,g,r" or "Y,x,y" is an error. */
bool heading_check(const struct table *table, struct error *err);
