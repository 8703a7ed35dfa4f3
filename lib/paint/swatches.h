/* A frame's spectra as the values of its channels, kept for as long as they hold. */
#pragma once

#include "color/bands.h"
#include "paint/palette.h"

enum swatch_use { SWATCH_SURFACE, SWATCH_LIGHT };

struct swatch {
	uint64_t key, stamp;          /* the spectrum's id with its use, and its last change */
	const struct thing *spectrum; /* NULL unless this frame has it */
	double gain;                  /* the most that a material's colour multiplies it by */
	bool is_fresh, has_warned;
	float values[BANDS_MOST]; /* for each band, or else R, G and B before any is clipped */
	float top;                /* the most that it may reflect */
};

struct swatches {
	struct palette_params params;
	struct bands bands; /* if there are wavelengths */
	struct viewing daylight;
	struct mat3 xyz_to_rgb;
	LIST(struct swatch) all; /* by key */

	/* The lights that surfaces are fitted to. White has a key of 0. */
	struct band_light lights[BANDS_MOST_LIGHTS];
	struct light_names {
		uint64_t count, keys[BANDS_MOST_LIGHTS], stamps[BANDS_MOST_LIGHTS];
	} lighting;
};

/* Starts afresh. It may be zeroed. */
void swatches_begin(struct swatches *swatches, const struct palette_params *params);

/* Brings them up to date with a frame. */
bool swatches_update(struct swatches *swatches, const placements *placed, struct error *err);

/* The one that is kept, or else one that is worked out in `spare`. */
const struct swatch *swatches_get(const struct swatches *swatches, const struct thing *spectrum,
                                  enum swatch_use use, struct swatch *spare);
