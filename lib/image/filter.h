/* The loop of a program that turns each image into another. */
#pragma once

#include "image/reader.h"
#include "image/writer.h"

/*
 * Returns the picture to write, or NULL on failure. That may be the frame itself, changed in
 * place, or an image that the context owns, in which case it should carry the frame's tag.
 */
typedef const struct image *image_filter(void *context, struct image *frame, struct error *err);

/* Filters each frame in the range, and flushes it before reading the next. */
bool image_filter_run(const struct image_reader_params *input,
                      const struct image_writer_params *output, image_filter *filter, void *context,
                      struct error *err);
