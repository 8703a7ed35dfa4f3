/* Pressing a screen with a stream of images or a scene, whichever the first operand is. */
#pragma once

#include "image/reader.h"
#include "pinscreen/screen.h"

bool pinscreen_run(struct pinscreen *screen, const struct image_reader_params *input,
                   struct error *err);
