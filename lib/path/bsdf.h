/*
 * How a surface scatters light: glTF's blend of metal, of a matte base under a clear coat, and of
 * glass, all under any sheen. White ones lose no light and gain none. For files named *_simd.c.
 */
#pragma once

#include "paint/nap.h"
#include "path/albedo.h"
#include "path/sampler.h"

struct bsdf {
	struct basis basis; /* z is the normal */
	struct lanes3 eye;  /* in that basis */
	struct lanes3 matte;
	floats matte_chance;

	floats alpha, eye_stretch;
	struct lanes3 head_on, grazing; /* the reflectance of metal and coat together */
	floats gloss_chance;

	struct lanes3 tint;
	floats glass, eta, glass_chance;

	struct nap nap;
	floats translucency;
	floats back_chance; /* the part of `matte_chance` that goes through */

	/* Each is true of some lane, or else its group above is not set. */
	bool has_gloss, has_glass, is_cloth;
};

/* For one direction of light. */
struct scattering {
	struct lanes3 value; /* the BSDF times the cosine */
	floats density;      /* with which bsdf_pick gives the direction, by solid angle */
};

/* `eta` is the far side's index of refraction over that of the eye's side. */
#define bsdf_make SIMD(bsdf_make)
void bsdf_make(struct bsdf *bsdf, const struct albedos *albedos, const struct look *look,
               const struct lanes3 *toward_eye, const floats *eta, const ints *active);

/* The direction is in the BSDF's basis. */
#define bsdf_evaluate SIMD(bsdf_evaluate)
struct scattering bsdf_evaluate(const struct bsdf *bsdf, const struct lanes3 *way);

/*
 * Picks such a direction, and returns the lanes in which there is one. `choice` is a third random
 * number, for glass and cloth.
 */
#define bsdf_pick SIMD(bsdf_pick)
ints bsdf_pick(const struct bsdf *bsdf, const struct pair *at, const floats *choice,
               struct lanes3 *way);
