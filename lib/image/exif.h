/* What a camera noted in a photograph. */
#pragma once

#include <stdint.h>

#include "image/orient.h"

/* Given the TIFF structure that follows "Exif\0\0". Upright if it does not say, or is damaged. */
struct orientation exif_orientation(const uint8_t *bytes, size_t count);
