/* The contact of two boxes, by the fifteen axes that might part them (Gottschalk 1996). */
#pragma once

#include "convex/points.h"

/*
 * Finds the points and their normal; there are none if the gap is wider than the margin. False if
 * the boxes are nearest at a corner that faces nothing, which the axes cannot measure.
 */
bool boxes_meet(struct points *points, struct vec3 *normal, const struct solid *a,
                const struct solid *b, double margin);
