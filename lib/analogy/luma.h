/* Pictures as three planes: luma, and blue and red less luma. Linear floats are encoded first. */
#pragma once

#include "image/convert.h"
#include "plane/plane.h"

/* Start with the thread counts of both converters. */
struct luma_codec {
	struct converter encoder, decoder;
	struct image picture;
};

struct luma_spread {
	float mean, deviation;
};

/* Fills and pads three planes, from samples clipped to 0 and 1. Alpha is ignored. */
bool luma_split(struct luma_codec *codec, struct plane planes[3], const struct image *image,
                struct error *err);

/*
 * Makes a picture with the frame's depth, alpha and tag, which lasts until the next call. It is
 * grey unless the frame has colour or `adds_color` is set. The planes are spoilt.
 */
const struct image *luma_join(struct luma_codec *codec, const struct plane planes[3],
                              const struct image *frame, bool adds_color, struct error *err);

void luma_codec_free(struct luma_codec *codec);

struct luma_spread luma_spread_of(const struct plane *plane);

/* The lumas below and above which this share of the pixels lie, to a 255th. */
void luma_range(const struct plane *luma, float share, float *low, float *high);

/* Multiplies a padded plane, and then adds to it. */
void luma_rescale(const struct plane *plane, float gain, float offset);
