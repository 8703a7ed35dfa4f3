/* A style as a filter on a stream of images. */
#pragma once

#include "image/pass.h"
#include "npr/style.h"

bool studio_open(struct image_filter *filter, const struct npr_params *params, struct error *err);

/* Bends the canvas a little, in a way of its own for each drawing. */
SIMD_DECLARE(void, studio_waver, (struct subject * subject));
