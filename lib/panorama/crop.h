/* Cutting the ragged edges off a cylinder. */
#pragma once

#include "panorama/chart.h"

/*
 * Keeps the largest rectangle in which no weight is 0, and that goes all the way round if the
 * picture does. There is a weight for each pixel. The chart stays true.
 */
bool crop_cylinder(struct image *picture, struct chart *chart, const uint16_t *weights,
                   struct error *err);
