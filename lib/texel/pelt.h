/* The colours that fur takes from the shape beneath it. */
#pragma once

#include "scene/thing.h"
#include "texel/quilt.h"

/* White when zeroed. All is borrowed. */
struct pelt {
	const float *colors, *uvs; /* of the mesh's vertices; each may be NULL */

	const struct thing *texture; /* that is wanted, or NULL */

	/* A picture that repeats, in linear RGB and from the bottom row up; or NULL. */
	const uint16_t (*pixels)[4];
	int width, height, stride;
	float repeat[2], offset[2];
};

static inline bool
pelt_is_plain(const struct pelt *pelt)
{
	return !pelt->colors && !(pelt->pixels && pelt->uvs);
}

/* At a place in a patch. */
struct vec3 pelt_color(const struct pelt *pelt, const struct quilt_patch *patch, double u,
                       double v);
