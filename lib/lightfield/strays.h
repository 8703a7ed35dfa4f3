/* Small things that are much nearer or further than the rest, which optical flow overlooks. */
#pragma once

#include "lightfield/stereo.h"

/*
 * `view` is what `stereo` last found, in a slab whose levels span so many pixels of parallax.
 * Widens a range of those levels to take in whatever clearly lies beyond it.
 */
void lf_strays_include(int range[2], const struct lf_stereo *stereo, const struct lf_view *view,
                       double span);
