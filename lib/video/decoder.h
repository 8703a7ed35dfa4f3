/* Video files in: ffmpeg decodes them for the image reader. */
#pragma once

#include "image/reader.h"
#include "video/ffmpeg.h"

/* Start with {.threads = N, .partial = whether damage is only worth a warning}. */
struct video_decoder {
	int threads;
	bool partial;
	const char *name;
	struct ffmpeg ffmpeg;
};

/*
 * Lets an image reader take videos as operands. Every stored frame comes out once, upright, as RGB
 * of 8 or 16 bits. The decoder must outlive the reader, which does all the freeing.
 */
struct image_importer video_importer(struct video_decoder *decoder);
