/* What an example's pictures say about how to use it. Each is three planes, as in luma.h. */
#pragma once

#include "analogy/analogy.h"
#include "plane/plane.h"

/* A texture if they are the same; labels if a few flat colours become rough; else a filter. */
enum analogy_kind analogy_guess_kind(const struct plane *before, const struct plane *after);

bool analogy_has_color(const struct plane *picture);

/* From 0 to 1, as the prediction accounts for little or nearly all of the detail in the truth. */
float analogy_guess_correction(const struct plane *truth, const struct plane *prediction);

/*
 * From 0 to 1, as little or much of what was done to a luma is a curve of tones that is not
 * straight. Near 0, a detail that is learnt at one tone will serve at another.
 */
float analogy_guess_tonality(const struct plane *before, const struct plane *after);

/* From 0 to 1, as the result is smooth where the first luma is, or has marks of its own there. */
float analogy_guess_invention(const struct plane *before, const struct plane *after);
