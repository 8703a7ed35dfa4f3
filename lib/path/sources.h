/*
 * The kinds of light that paths aim at: lamps, glowing triangles, embers and a panorama. A
 * scattered ray may also find them by chance, and the two ways share what they find by the power
 * heuristic (Veach and Guibas 1995). For files named *_simd.c.
 */
#pragma once

#include "path/emitters.h"
#include "path/sampler.h"
#include "shot/sight.h"

/* Light from one point of a source, before any shadow. */
struct offer {
	struct lanes3 direction;
	floats distance;
	struct lanes3 light; /* its radiance, over the density with which it was picked */
	floats spread;       /* the solid angle that it stands for; 0 for a mere point */
};

/* What falls to aiming, where scattering is this many times as likely to find the light. */
static inline floats
aimed_share(floats ratio)
{
	return 1 / (1 + ratio * ratio);
}

/* Picks one lamp, of at least one, favouring those that give the most to this surface. */
#define offer_lamp SIMD(offer_lamp)
void offer_lamp(struct offer *offer, const struct lighting *lighting, const struct lanes3 *origin,
                const struct lanes3 *normal, const struct pair *at);

/* Scattering's share of the lamps that rays, picked with this density, pass within a distance. */
#define lamps_met SIMD(lamps_met)
struct lanes3 lamps_met(const struct lighting *lighting, const struct rays *rays,
                        const floats *distance, const floats *density);

/* There must be a glowing triangle. */
#define offer_emitter SIMD(offer_emitter)
void offer_emitter(struct offer *offer, const struct emitters *emitters,
                   const struct paintwork *paintwork, const struct lanes3 *origin,
                   const struct pair *at);

/* What a glowing fog gives, as if from its ember. */
#define offer_ember SIMD(offer_ember)
void offer_ember(struct offer *offer, const struct lamp *ember, const struct paintwork *paintwork,
                 const struct lanes3 *origin, const struct pair *at);

/* There must be a panorama. */
#define offer_panorama SIMD(offer_panorama)
void offer_panorama(struct offer *offer, const struct sky *sky, const struct pair *at);
