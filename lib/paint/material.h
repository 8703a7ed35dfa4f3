/* What a material's keys imply. */
#pragma once

#include "scene/dye.h"
#include "scene/thing.h"

/* Phong's lobe is about the mirror direction, and so twice as wide as one of facets. */
static inline double
material_roughness(const struct thing *material)
{
	const double shininess = thing_real(material, KEY_SHININESS);

	return shininess > 0 ? pow(2 / (4 * shininess + 2), 0.25)
	                     : thing_real(material, KEY_ROUGHNESS);
}

/* Changes a material's `color`, `emit` and `opacity` to those of a copy that has this dye. */
static inline void
material_dye(float color[3], float emit[3], float *opacity, const struct dye *dye)
{
	*opacity *= dye->opacity;
	for (int i = 0; i < 3; i++) {
		color[i] *= dye->color[i];
		emit[i] += color[i] * dye->glow;
	}
}
