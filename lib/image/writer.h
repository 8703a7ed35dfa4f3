/* The image stream, going out: see pegbar-image(5). */
#pragma once

#include "base/series.h"
#include "image/convert.h"

enum image_format {
	IMAGE_FORMAT_AUTO = -1,
	IMAGE_FORMAT_PPM,
	IMAGE_FORMAT_PPM16,
	IMAGE_FORMAT_PGM,
	IMAGE_FORMAT_PAM,
	IMAGE_FORMAT_PNG,
	IMAGE_FORMAT_PFM,
	IMAGE_FORMAT_FLOAT,
	IMAGE_FORMAT_GBUFFER,
};

#define IMAGE_FORMAT_NAMES "ppm", "ppm16", "pgm", "pam", "png", "pfm", "float", "gbuffer"

/* In the order of the enum, and ending with NULL. */
extern const char *const image_format_names[];

struct image_writer_params {
	const char *path; /* -o, or NULL for standard output; borrowed */

	/*
	 * AUTO as the format means the one that the path's suffix names, or else the fallback. AUTO
	 * as the fallback is for filters: the kind of PNM that keeps each frame's depth and alpha.
	 */
	enum image_format format, fallback;
	int threads;
};

struct image_writer {
	struct series series;
	enum image_format format; /* AUTO: chosen for each frame */
	bool keeps_depth;         /* a .ppm file may have 16 bits */
	struct converter converter, to_opaque;
	long count;              /* of frames written */
	bool owes_frames;        /* the last tag said that more would follow */
	unsigned char *numbered; /* a bit for each frame that has its own file */
	bool warned_of_space;
};

/*
 * An unknown suffix and a terminal are misuse. Unless the path is numbered the output is opened
 * here, so that a bad one is known before any work is done.
 */
bool image_writer_open(struct image_writer *writer, const struct image_writer_params *params,
                       struct error *err);

/* The type of sample that this image would be written in. */
enum sample_type image_writer_type(const struct image_writer *writer, const struct image *image);

/*
 * Converts as image_convert does, writes and flushes. Only a G-buffer needs geometry, and only it
 * keeps the alpha of a picture with a backdrop.
 */
bool image_write(struct image_writer *writer, const struct image *image, struct error *err);

/*
 * Keeps the file only if err is clean. Otherwise a pipe is left visibly unfinished, so that the
 * next program fails too. Safe on a zeroed struct.
 */
bool image_writer_close(struct image_writer *writer, struct error *err);
