/* One run of ffmpeg, or a GIF's two: raw frames in, and a finished film in a temporary file out. */
#pragma once

#include "image/image.h"
#include "video/recipe.h"

struct video_encoder {
	bool started;
	struct ffmpeg ffmpeg;
	int feed;    /* to ffmpeg's standard input */
	int film;    /* its standard output */
	int palette; /* a GIF's, or -1 */
};

bool encoder_start(struct video_encoder *encoder, const struct video_recipe *recipe,
                   struct error *err);

/* The frame is 8-bit RGB of the recipe's size. */
bool encoder_add(struct video_encoder *encoder, const struct image *frame, struct error *err);

/* Opens `film` at the start of the result. The caller closes it. */
bool encoder_finish(struct video_encoder *encoder, struct input *film, struct error *err);

/* Stops ffmpeg if it is running. Safe on a zeroed struct. */
void encoder_free(struct video_encoder *encoder);
