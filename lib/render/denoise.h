/*
 * Takes the grain out of a path-traced picture.
 *
 * Glow is taken away and albedo divided out, which leaves the light, and that is mostly smooth. It
 * is fitted to the guides over ever wider neighbourhoods, each pixel listening only to those that
 * differ from it by no more than noise explains. Whatever energy that loses is handed back nearby.
 * Every weight is continuous in the inputs, so that pictures which are alike stay alike.
 */
#pragma once

#include "render/estimate.h"

/*
 * The estimate is finished and has guides; it is blurred if its camera has a lens or an open
 * shutter. `pixels` gets the result, in 3 or 4 channels. Where the halves agree, and there are 16
 * samples or more, that is their mean.
 */
bool denoise(const struct estimate *estimate, bool is_blurred, float *pixels, int channels,
             int threads, struct error *err);
