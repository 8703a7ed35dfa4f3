/* Packets of rays through all the coats of a pile. For files named *_simd.c. */
#pragma once

#include "ray/cast.h"
#include "texel/march.h"

/* Takes each active ray as far as its reach. The caller starts each lane's passing. */
#define pile_cast SIMD(pile_cast)
void pile_cast(const struct pile *pile, const struct rays *rays, struct passing passings[LANES]);

/* The share of light that gets along each. */
#define pile_clarity SIMD(pile_clarity)
floats pile_clarity(const struct pile *pile, const struct rays *rays);

/*
 * Where each has lost this share, from 0 to 1, if it does. If that is random, the texels stop their
 * true share of the rays.
 */
#define pile_stop SIMD(pile_stop)
ints pile_stop(const struct pile *pile, const struct rays *rays, const floats *share,
               struct glimpse glimpses[LANES]);
