/* How the things in a picture have moved since the frame before, and carrying marks with them. */
#pragma once

#include "flow/flow.h"
#include "image/image.h"

struct movement {
	struct plane back[2];  /* for each pixel, to where it was */
	struct plane ahead[2]; /* at a quarter of the size, from the last frame's places to these */
	struct plane rank;     /* beside that: the least wins a place, and none is infinite */
};

bool movement_from_geometry(struct movement *movement, const struct image *frame,
                            struct error *err);
bool movement_from_flow(struct movement *movement, const struct flow *flow, struct error *err);

/* Moves a place of the frame before to this one, perhaps out of it. False if it has been hidden. */
bool movement_follow(const struct movement *movement, float *x, float *y);

void movement_free(struct movement *movement);
