/* The spectrum record. */
#pragma once

#include "color/spectrum.h"
#include "scene/thing.h"

/* Swaps a parsed record's file= and column= for the numbers that they name. */
bool spectrum_embed(struct thing *parsed, const char *path, struct location where,
                    struct error *err);

/* The error is not located. What follows needs a spectrum that passed, with its arrays read. */
bool spectrum_check(const struct thing *spectrum, struct error *err);

/* As a light, for the 2 degree observer. False if it cannot be seen. */
bool spectrum_as_light(const struct thing *spectrum, struct viewing *light);

/* As a reflectance. An illuminant is scaled to a peak of 1. */
void spectrum_as_surface(const struct thing *spectrum, struct binned *surface);
