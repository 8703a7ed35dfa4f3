/* What a camera noted in a photograph. */
#pragma once

#include <stdint.h>

#include "image/orient.h"

/* Given the TIFF structure that follows "Exif\0\0". Upright if it does not say, or is damaged. */
struct orientation exif_orientation(const uint8_t *bytes, size_t count);

/* The diagonal of a frame of 35 mm film, in millimetres. */
#define EXIF_FILM_DIAGONAL 43.2666

/* The focal length over the picture's diagonal, or 0 if it does not say. */
double exif_focal(const uint8_t *bytes, size_t count);
