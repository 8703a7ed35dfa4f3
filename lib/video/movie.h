/* The work of movie(1): frames from images or videos, into a video or images. */
#pragma once

#include "base/range.h"
#include "video/recipe.h"

enum { MOVIE_FORMAT_AUTO = -1 };

/* The video formats and then the image formats, ending with NULL. */
extern const char *const movie_format_names[];

struct movie_params {
	const char *const *paths; /* ends with NULL; "-" is standard input */
	const char *output;       /* or NULL for standard output */

	/*
	 * A place in movie_format_names. AUTO goes by the output's suffix; without one, images
	 * become MP4 and a video becomes PPM.
	 */
	int format;
	int quality;     /* of a video, from 0 to 100 */
	struct rate fps; /* replaces the input's rate, if known */
	struct range range;
	bool partial;
	int threads;
};

struct movie_params movie_defaults(void);

bool movie_run(const struct movie_params *params, struct error *err);
