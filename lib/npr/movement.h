/* How the things in a picture have moved since the frame before, and carrying marks with them. */
#pragma once

#include "flow/flow.h"
#include "image/image.h"

struct movement {
	const struct plane *back; /* two planes: to where each place was, in the frame's pixels */
	int halvings;             /* of their size */

	struct plane exact[2]; /* those, if they are from geometry */
	int cell;              /* of the rest, in pixels */
	struct plane ahead[2]; /* from the last frame's places to these */
	struct plane rank;     /* beside that: the least wins a place, and none is infinite */
};

bool movement_from_geometry(struct movement *movement, const struct image *frame,
                            struct error *err);

/* The flow is borrowed. */
bool movement_from_flow(struct movement *movement, const struct flow *flow, struct error *err);

/* The way from a place in this frame to where it was. */
static inline void
movement_look_back(const struct movement *movement, float x, float y, float way[2])
{
	const struct tap tap = movement->halvings > 0
	                               ? plane_tap(movement->back, x / FLOW_CELL, y / FLOW_CELL)
	                               : (struct tap){0};

	for (int axis = 0; axis < 2; axis++)
		way[axis] = movement->halvings > 0 ? plane_read(&movement->back[axis], tap)
		                                   : plane_pick(&movement->back[axis], x, y);
}

/* Moves a place of the frame before to this one, perhaps out of it. False if it has been hidden. */
bool movement_follow(const struct movement *movement, float *x, float *y);

void movement_free(struct movement *movement);
