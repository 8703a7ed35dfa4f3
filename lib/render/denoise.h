/* Takes the grain out of a path-traced picture. */
#pragma once

#include "render/estimate.h"

/* The estimate is finished and has guides. `pixels` holds its mean, and gets the result. */
bool denoise(const struct estimate *estimate, float *pixels, int channels, int threads,
             struct error *err);
