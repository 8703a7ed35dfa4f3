/* The height at which a figure stands, and the height at which it should. */
#pragma once

#include "feet/walker.h"

/* The height of a posed scene's first level plane, or else 0. */
double floor_of_scene(const struct scene *scene);

/*
 * Sets the walker's `floor` from its contacts, and its `lift`: to the height that is `asked` for,
 * or if that is NaN, out of a floor at the `likely` height that it starts sunk into.
 */
void floor_find(struct walker *walker, double asked, double likely);
