/* Old formats that survive as the textures of models. Image streams do not carry them. */
#pragma once

#include "image/image.h"

/* Each decodes a whole file into 8-bit RGB, and leaves the tag alone. */
bool tga_decode(const void *bytes, size_t count, struct image *image, struct error *err);
bool bmp_decode(const void *bytes, size_t count, struct image *image, struct error *err);

/* TGA has no signature, so this can only tell that the header makes sense. */
bool tga_is_plausible(const void *bytes, size_t count);
