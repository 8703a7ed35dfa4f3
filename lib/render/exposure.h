/* One picture's samples, shared among the instants that the shutter is open and the palettes. */
#pragma once

#include "render/renderer.h"

/* Arranges the shot for a moment, in the first palette. */
bool exposure_arrange(struct renderer *renderer, const struct moment *moment, enum showing showing,
                      struct error *err);

/* Draws the frame, in the picture's size and channels. Colours are not divided by coverage. */
bool exposure_develop(struct renderer *renderer, enum showing showing, float *pixels,
                      struct error *err);

/* One that takes all of the frame's samples, and puts their mean in `pixels`. */
struct pass exposure_whole_pass(const struct renderer *renderer, float *pixels, int channels);

/* Suits their detail to the view and the pass: many rays filter a pixel, so each is narrower. */
void exposure_focus_texels(struct shot *shot);
