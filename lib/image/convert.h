/* Changing the channels and the sample type of pictures. */
#pragma once

#include "image/image.h"

/* What a pixel is made of. Integers use the type's full range. */
struct pixel_format {
	int channels;
	enum sample_type type;
};

/* Tables and memory that last from frame to frame. Start with {.threads = N}. */
struct converter {
	int threads;
	struct image result;
	struct quantize_table *codes;
	struct curve_table *curve;
	float *levels;          /* what each integer sample stands for, */
	unsigned levels_maxval; /* out of this maxval, */
	bool levels_decoded;    /* and whether through the sRGB curve */
	bool warned_of_nan;
};

/*
 * Returns the image itself if it has the format already, and otherwise a copy that lasts until the
 * next call; NULL on failure.
 *
 * Linear floats become sRGB integers and sRGB integers linear floats. In any other space the
 * numbers are only rescaled, and either way the copy's tag is true. Grey is luminance. Alpha is
 * dropped, or made opaque. Integers are clipped and rounded to nearest, and a pixel with NaN turns
 * black, with one warning.
 */
const struct image *image_convert(struct converter *converter, const struct image *image,
                                  struct pixel_format format, struct error *err);

/* Copies the alpha of so many pixels, if `to` has any. It takes no curve, and is 1 by default. */
void image_copy_alpha(const struct image *from, struct image *to, size_t first, size_t count);

/* Says that pixels with NaN were made black, unless that has been said. */
void image_warn_of_nan(bool *has_warned, const struct error *err);

void converter_free(struct converter *converter);
