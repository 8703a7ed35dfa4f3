/*
 * Model-based stereo (Debevec, Taylor and Malik 1996). The other photographs are thrown on to the
 * shapes and seen from the key one's camera, which undoes their slant, so that they can be matched
 * with it from far apart. That is repeated with the shapes' surfaces pushed in and out.
 */
#pragma once

#include <stdint.h>

#include "base/simd.h"
#include "facade/site.h"

/* Empty when zeroed, but for the first four. */
struct sweep {
	const struct site *site;
	const struct photo *key;
	int count;     /* of offsets: a multiple of STEREO_RUN, of which the middle one is 0 */
	double stride; /* from each to the next, into the surface */

	struct plane normals[3]; /* of the shapes, as the key sees them */
	struct plane brightness; /* of the key */
	struct plane support;    /* the sum of how well the others see each pixel's surface */
	uint8_t *costs;          /* for each pixel and offset, as stereo_choose takes them */
};

/* Given the normals, and room for the costs, fills in the rest. */
SIMD_DECLARE(bool, sweep_run, (struct sweep * sweep, struct error *err));

/* Takes specks out of what stereo_choose made of the costs, and fills poor matches from good. */
bool sweep_tidy(const struct sweep *sweep, const struct plane *choices, struct error *err);

/* A surface is taken to face the key at least so much, or a small offset would go a long way. */
#define SWEEP_LEAST_FACING 0.15f
