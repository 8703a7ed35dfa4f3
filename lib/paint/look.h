/* What a surface is like where rays land on it. For files named *_simd.c. */
#pragma once

#include "paint/finish.h"
#include "ray/cast.h"

/* The material's keys, after textures. Colours are in the palette's channels. */
struct look {
	struct lanes3 color, emit;
	struct lanes3 normal; /* to shade by: of unit length, and on the side that was hit */
	floats opacity, fade;
	floats specular, roughness, metallic, transmission;
	floats ior, dispersion, shininess, presence;

	bool is_cloth; /* some lane has sheen or translucency; if not, the rest is not set */
	struct lanes3 sheen;
	floats sheen_roughness, translucency;
	const struct sheen_table *sheen_table;
};

/* Two steps along the surface, in the world, that span the patch to average patterns over. */
struct patch {
	struct lanes3 across, down;
};

/*
 * At least one lane must have hit something; those that did not are left with nonsense. The patch
 * is read only if paintwork->any_varied. A cut-out's opacity is that of the very point.
 */
#define look_at SIMD(look_at)
void look_at(struct look *look, const struct paintwork *paintwork, const struct hits *hits,
             const struct landing *landing, const struct patch *patch);

/*
 * ray_nearest, but passing through surfaces whose opacity is at most `chance`, which is from 0 to
 * under 1. If that is random, each surface stops its true share of the rays.
 */
#define look_nearest SIMD(look_nearest)
void look_nearest(const struct paintwork *paintwork, const struct rays *rays, const floats *chance,
                  struct hits *hits);

/*
 * The share of light that gets along each ray; 0 in idle lanes. Glass stops it, unless
 * `through_glass`: then it goes straight on, dimmed.
 */
#define look_passage SIMD(look_passage)
floats look_passage(const struct paintwork *paintwork, const struct rays *rays, bool through_glass);

/* The index of refraction at a wavelength in nanometres, by Cauchy's formula as glTF has it. */
static inline floats
look_ior_at(const struct look *look, floats wavelength)
{
	return lanes_max(look->ior + (look->ior - 1) * look->dispersion / 20 *
	                                     (523655 / (wavelength * wavelength) - 1.5168f),
	                 lanes_of(1));
}

/* The reflectance of a boundary that is met squarely. */
static inline floats
look_head_on(const struct look *look)
{
	const floats contrast = (look->ior - 1) / (look->ior + 1);

	return contrast * contrast;
}

/* That of a paint's coat. */
static inline floats
look_varnish(const struct look *look)
{
	return lanes_min(2 * look->specular * look_head_on(look), lanes_of(1));
}

/* The share of its own look that a fading plane keeps, so far from the camera. */
static inline floats
look_clarity(const struct look *look, floats distance)
{
	const floats far = lanes_min(distance * look->fade, lanes_of(1e5f)),
		     haze = 1 + far * far * far;

	return 1 / (haze * haze);
}
