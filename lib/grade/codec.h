/* Between the samples of an image and the linear form of its colour space, a span at a time. */
#pragma once

#include "color/fit.h"
#include "image/image.h"

/* Empty when zeroed. The space is borrowed. */
struct decoder_tables {
	const struct color_space *space;
	float *levels[3]; /* for each code of an integer channel; NULL if the channels are mixed */
	unsigned maxval;
};

/* Call it whenever the space or the kind of image has changed. */
bool codec_prepare_decoder(struct decoder_tables *tables, const struct color_space *space,
                           const struct image *image, struct error *err);

/* Loads span->count pixels. One that holds NaN becomes black, and makes the result true. */
bool codec_decode(const struct decoder_tables *tables, const struct image *image, size_t first,
                  struct fit_span *span);

void codec_free_decoder(struct decoder_tables *tables);

struct encoder_tables {
	const struct color_space *space;
	struct quantize_table *bytes; /* for 8 bits, where the curve allows */
	struct curve_table *words;    /* for 16 */
	enum simd_level level;
};

bool codec_prepare_encoder(struct encoder_tables *tables, const struct color_space *space,
                           enum sample_type type, struct error *err);

/* Stores the span, which it spoils. Returns how many pixels it clipped, but 0 for plain RGB. */
size_t codec_encode(const struct encoder_tables *tables, struct fit_span *span, struct image *image,
                    size_t first);

void codec_free_encoder(struct encoder_tables *tables);

/* Whether the space is only three lights under one curve. */
static inline bool
codec_is_plain(const struct color_space *space)
{
	return space->model == COLOR_RGB && !space->profile;
}
