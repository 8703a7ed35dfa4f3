/* The contact of two boxes, by the fifteen axes that might part them (Gottschalk 1996). */
#pragma once

#include "convex/points.h"

enum boxes {
	BOXES_FEW,     /* the points make a patch as they are, or there are none */
	BOXES_MANY,    /* some of the points must be chosen */
	BOXES_UNKNOWN, /* the boxes are nearest at a corner, which the axes cannot measure */
};

/* Finds the points and their normal. If the gap is wider than the margin there may be none. */
enum boxes boxes_meet(struct points *points, struct vec3 *normal, const struct solid *a,
                      const struct solid *b, double margin);
