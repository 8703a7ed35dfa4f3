/* What a material's keys imply. */
#pragma once

#include "scene/thing.h"

/* Phong's lobe is about the mirror direction, and so twice as wide as one of facets. */
static inline double
material_roughness(const struct thing *material)
{
	const double shininess = thing_real(material, KEY_SHININESS);

	return shininess > 0 ? pow(2 / (4 * shininess + 2), 0.25)
	                     : thing_real(material, KEY_ROUGHNESS);
}
