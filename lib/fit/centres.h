/* The joints that lie hidden under surface markers. */
#pragma once

#include "fit/spacing.h"

/*
 * If the points are loose markers on rigid parts, notes the part of each, adds a point at each
 * centre about which two parts turn, and measures the spacing again. Otherwise it changes nothing.
 */
bool centres_add(struct cloud *cloud, struct spacing *spacing, struct error *err);
