/* The geometry of a G-buffer: what the ray through each pixel's centre meets. */
#pragma once

#include "image/image.h"
#include "render/scenery.h"

/*
 * Fills in picture->geometry. The shot and the scenery must be arranged for `now`, and have a
 * palette. The shutter must have compared it with the frame before.
 */
bool survey_frame(struct image *picture, const struct shot *shot, const struct scenery *scenery,
                  const struct moment *now, const struct shutter *shutter, int threads,
                  struct error *err);

/* The `motion` of what is at x, y now, and was at `before` in that frame's projector. */
void survey_store_motion(float motion[2], const struct projector *projector,
                         struct projected before, double x, double y);

/* Puts the camera into the picture's tag. */
void survey_tag(struct image *picture, const struct eye *eye);
