/* Video files out: any frames that the image reader gives become a film. */
#pragma once

#include "base/output.h"
#include "image/convert.h"
#include "video/encoder.h"

struct video_writer_params {
	const char *path; /* -o, or NULL for standard output */
	enum video_format format;
	int quality; /* from 0 to 100 */
	int threads; /* for converting pixels; the bytes do not depend on it */
};

struct video_writer {
	struct output output;
	struct video_recipe recipe;
	struct video_encoder encoder;
	int width, height; /* of the frames, before any padding */
	long count;        /* of frames written */
	struct converter to_floats, to_bytes;
	struct image padded;
	bool warned_of_space, warned_of_rate;
};

/* A numbered path and a terminal are misuse. */
bool video_writer_open(struct video_writer *writer, const struct video_writer_params *params,
                       struct error *err);

/*
 * The first frame sets the size, and its tag the rate; another size later is an error. Alpha is
 * dropped. Where the format needs an even size, the last column or row is repeated.
 */
bool video_write(struct video_writer *writer, const struct image *image, struct error *err);

/* Finishes the film if err is clean, and otherwise writes nothing. Safe on a zeroed struct. */
bool video_writer_close(struct video_writer *writer, struct error *err);
