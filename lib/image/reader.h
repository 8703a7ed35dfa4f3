/* The image stream, coming in: see pegbar-image(5). */
#pragma once

#include "image/decode.h"
#include "image/selection.h"

/* A way to read operands that are neither images nor text. */
struct image_importer {
	void *context;

	/* Swaps the input for a stream of images, and says what tag they should have. */
	bool (*start)(void *context, struct input *input, struct image_tag *tag, struct error *err);

	/* Follows the closing of that stream. A null `err` means that it was not read to the end.
	 */
	bool (*finish)(void *context, struct error *err);
};

/* Everything is borrowed. */
struct image_reader_params {
	const char *const *paths; /* ends with NULL; "-" is standard input */
	struct input *opened;     /* if not NULL, taken over and read in place of the first path */
	struct range range;       /* -r; zeroed means every frame */
	bool partial;             /* --partial: accept a clip that ends with frames left */
	bool drops_profile;       /* so warn of the first that matters */
	struct image_importer importer;
};

/* Start with image_reader_start. */
struct image_reader {
	struct image image; /* the frame just read, which the caller may change or take */
	struct selection selection;
	const char *name; /* of the operand that it came from */
	bool imported;    /* whether through the importer */

	const char *const *paths; /* those not yet opened */
	struct input input, *opened;
	long count;     /* of images read from this operand */
	bool may_trail; /* it began with a PNG or JPEG, after which editors add things */
	bool drops_profile;
	struct image_importer importer;
	struct image_tag imported_tag;
};

/* Nothing is opened before the first frame is asked for. */
struct image_reader image_reader_start(const struct image_reader_params *params);

/*
 * Reads the next frame in the range, whose tag is true of the frames in the range. False at the
 * end, or on error; an empty operand, an unfinished clip and a range with no frame are errors.
 * Past the range a pipe is drained, so that its writer can end well.
 */
bool image_read(struct image_reader *reader, struct error *err);

/* The same for a filter with a memory: it gets skipped frames too, and asks selection.wanted. */
bool image_read_any(struct image_reader *reader, struct error *err);

/* As that up to the range's last frame, and from there as image_read. */
static inline bool
image_read_through(struct image_reader *reader, struct error *err)
{
	return (reader->selection.number < reader->selection.range.last ? image_read_any
	                                                                : image_read)(reader, err);
}

/* Safe on a zeroed struct. */
void image_reader_close(struct image_reader *reader);
