/*
 * One picture out, in one file format. The image must already have channels and a sample type that
 * the format can hold. `comment` is the text of the tag, or NULL for none.
 */
#pragma once

#include "base/output.h"
#include "image/image.h"

/* Integers at any maxval: P5, P6, or P7 if there is alpha. */
bool pnm_encode(struct output *output, const struct image *image, const char *comment,
                struct error *err);

/* RGB and alpha of 16 bits, with geometry for each pixel. */
bool gbuffer_encode(struct output *output, const struct image *image, const char *comment,
                    struct error *err);

/* Grey or RGB floats. */
bool pfm_encode(struct output *output, const struct image *image, const char *comment,
                struct error *err);

/* Integers of the type's full range. */
bool png_encode(struct output *output, const struct image *image, const char *comment,
                struct error *err);

/* The same with no comment, added to a buffer. */
bool png_encode_bytes(struct buffer *bytes, const struct image *image, struct error *err);
