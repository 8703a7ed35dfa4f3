/* How many layers a layered depth image has, in its tag: see pegbar-image(5). */
#pragma once

#include "image/image.h"

enum { IMAGE_MOST_LAYERS = 16 };

/* With 1, the tag has no such field. */
void image_tag_set_layers(struct image_tag *tag, int layers);

/* 1 for an ordinary picture; 0 on error. */
int image_layers(const struct image *image, struct error *err);
