/*
 * View morphing (Seitz and Dyer 1996). Two pictures are prewarped, as if by parallel cameras, and
 * matched along their rows. Their morph and postwarp are then one 3D warp of the pictures
 * themselves.
 */
#pragma once

#include "warp/matches.h"
#include "warp/params.h"
#include "warp/reference.h"

/* Gives both their nearness, and first their cameras if there are matches, which it reads once. */
bool morph_find_depths(struct reference pair[2], warp_matches *matches,
                       const struct warp_params *params, struct error *err);
