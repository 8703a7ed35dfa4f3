/* A filter's whole run: each frame of the operands in, and a picture for it out. */
#pragma once

#include "image/reader.h"
#include "image/writer.h"

struct image_filter {
	void *context;

	/* Returns a picture that lasts until the next call, or NULL on error. */
	const struct image *(*apply)(void *context, const struct image *frame, struct error *err);

	bool remembers; /* so it is also given the frames that the range skips */

	void (*release)(void *context); /* frees the context */
};

/* Follows the opening of a filter, whether that worked or not. Safe on a zeroed struct. */
static inline void
image_filter_close(struct image_filter *filter)
{
	if (filter->context)
		filter->release(filter->context);
	*filter = (struct image_filter){0};
}

/* A picture of the frame's size keeps that frame's geometry. Errors are located at the operand. */
bool image_pass(const struct image_filter *filter, const struct image_reader_params *input,
                const struct image_writer_params *output, struct error *err);
