/* Cutting the ragged edges off a cylinder. */
#pragma once

#include "panorama/vista.h"

/*
 * Keeps the largest rectangle in which no weight is 0, and that goes all the way round if the
 * picture does. There is a weight for each pixel. The vista stays true.
 */
bool crop_cylinder(struct image *picture, struct vista *vista, const uint16_t *weights,
                   struct error *err);
