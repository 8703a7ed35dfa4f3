/* A picture in memory, and the tag that travels with it. */
#pragma once

#include <stddef.h>

#include "base/error.h"
#include "base/rate.h"

enum sample_type { SAMPLE_U8, SAMPLE_U16, SAMPLE_FLOAT };

enum { TAG_UNKNOWN = -1 };

struct image_tag {
	long frame;      /* or TAG_UNKNOWN */
	long left;       /* frames still to come in this stream, or TAG_UNKNOWN */
	struct rate fps; /* or unknown */
};

/* Rows run from the top, without padding; samples are interleaved, in the machine's byte order. */
struct image {
	int width, height;
	int channels; /* 1 grey, 2 grey and alpha, 3 RGB, 4 RGB and straight alpha */
	enum sample_type type;
	unsigned maxval; /* of integer samples */
	void *samples;
	size_t capacity; /* in bytes */
	struct image_tag tag;
};

/* Gives the image this shape, reusing its memory. The samples are left undefined. */
bool image_resize(struct image *image, int width, int height, int channels, enum sample_type type,
                  struct error *err);

void image_free(struct image *image);
