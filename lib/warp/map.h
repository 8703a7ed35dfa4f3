/* Maps of depth and of disparity, as people have them. */
#pragma once

#include "warp/params.h"
#include "warp/reference.h"

/* Gives a reference, which has its picture and projector, the nearness that a map says. */
bool warp_take_map(struct reference *reference, const struct image *map, const char *name,
                   const struct warp_params *params, bool warns, struct error *err);
