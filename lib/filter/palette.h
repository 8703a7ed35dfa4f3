/*
 * Lists of colours, and painting with them. Colours are stored values from 0 to 1, taken as sRGB.
 * Distances are in Oklab, under a little flare so that the darkest codes are not far apart.
 */
#pragma once

#include "filter/filter.h"
#include "filter/layers.h"

struct palette {
	int count;
	float rgb[3][FILTER_MOST_COLORS], lab[3][FILTER_MOST_COLORS];
};

enum { PALETTE_SAMPLES = 1 << 14 };

/* Some of a picture's pixels, and how a palette suits them. */
struct palette_samples {
	int count;
	float rgb[3][PALETTE_SAMPLES], lab[3][PALETTE_SAMPLES];
	int32_t nearest[PALETTE_SAMPLES];
	float miss[PALETTE_SAMPLES]; /* the squared distance to that colour */
};

/* Works out `lab` from `rgb`. The arrays have room for a whole number of the widest vectors. */
SIMD_DECLARE(void, palette_to_lab, (float *lab, const float *rgb, size_t room, int count));
#define palette_to_lab(...) SIMD_PICK(palette_to_lab)(__VA_ARGS__)

/* Fills in `nearest` and `miss`. */
SIMD_DECLARE(void, palette_match,
             (struct palette_samples * samples, const struct palette *palette));
#define palette_match(...) SIMD_PICK(palette_match)(__VA_ARGS__)

/*
 * Gives each pixel its nearest colour, or with `dither` one of a few that mix to it. Unless NULL,
 * `choices` has each pixel's colour in the frame before, or -1, and is brought up to date: a pixel
 * keeps a colour that is nearly the best, so that noise does not toss it between two.
 */
SIMD_DECLARE(void, palette_paint,
             (const struct layers *layers, const struct palette *palette, bool dither,
              const struct plane *choices));
#define palette_paint(...) SIMD_PICK(palette_paint)(__VA_ARGS__)

/*
 * Reads a list of #rrggbb, or the visible colours of the picture at that path. If `most` is not 0
 * or they are too many, a palette is found from the picture.
 */
bool palette_read(struct palette *palette, const char *text, int most, struct error *err);

static inline void
palette_update(struct palette *palette)
{
	palette_to_lab((float *)palette->lab, (const float *)palette->rgb, FILTER_MOST_COLORS,
	               palette->count);
}
