/* Pictures for compositing: the subject without its background, and the shadows that it casts. */
#pragma once

#include "render/renderer.h"

/* Draws the frame into the picture, with straight alpha. */
bool matte_develop(struct renderer *renderer, struct error *err);
