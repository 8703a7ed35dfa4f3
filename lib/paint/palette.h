/*
 * The colour channels that light is carried in. A renderer always works on three, and draws the
 * picture once for each palette: RGB and XYZ need one, and n wavelengths need n / 3, rounded up.
 *
 * In every channel, 1 is both a perfect reflector and the light whose RGB is 1,1,1.
 */
#pragma once

#include "math/mat3.h"
#include "scene/placement.h"

enum color_strategy { STRATEGY_RGB, STRATEGY_SPECTRAL, STRATEGY_XYZ };

enum {
	PALETTE_FEWEST_WAVELENGTHS = 3,
	PALETTE_USUAL_WAVELENGTHS = 9,
	PALETTE_MOST_WAVELENGTHS = 96
};

struct palette_params {
	enum color_strategy strategy;
	int wavelengths; /* if spectral */
};

struct palette {
	enum color_strategy strategy;
	struct mat3 from_rgb; /* lifts a linear Rec. 709 colour into the channels */
	struct mat3 to_rgb;   /* what the channels add to the picture */
	float bands[3][2];    /* the wavelengths, in nanometres, between which each channel lies */

	const struct swatches *swatches; /* the frame's spectra */
	int places[3];                   /* of the channels among all the bands, if spectral */
};

/* Empty when zeroed. */
typedef struct {
	struct palette *items;
	size_t count, capacity;
	struct swatches *swatches;
} palettes;

/*
 * The palettes for one frame, of one scene. Their matrices and bands depend only on the params. A
 * light whose spectrum cannot be seen is an error.
 */
bool palettes_choose(palettes *all, const struct palette_params *params, const placements *placed,
                     struct error *err);

void palettes_free(palettes *all);

/* The factors that a spectrum record puts on a surface's colour; ones if it is NULL. */
struct vec3 palette_reflectance(const struct palette *palette, const struct thing *spectrum);

/* The same for a light or a glow, whose spectrum is scaled to a luminance of 1. */
struct vec3 palette_emission(const struct palette *palette, const struct thing *spectrum);

/* A material's `color`, which is white if it gives only a spectrum. */
struct vec3 palette_base_color(const struct thing *material);

/* Its `emit`, likewise. */
struct vec3 palette_base_emit(const struct thing *material);

/* A material's or a light's `color`, and a material's `emit`, times its spectrum's RGB. */
struct vec3 palette_rgb_color(const struct thing *thing);
struct vec3 palette_rgb_emit(const struct thing *material);
