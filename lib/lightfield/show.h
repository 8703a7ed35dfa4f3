/* A still or a clip of views from a pack, as the command line asks. */
#pragma once

#include "base/range.h"
#include "image/writer.h"

/* The texts are those of the options, or NULL. */
struct lf_show_params {
	const char *at, *path, *camera;
	const char *aperture, *focus, *focus_at;
	int width, height; /* 0 for the views' own */
	int frames;        /* 0 if not given */
	struct rate fps;
	struct range range;
	int samples;
	int memory; /* MiB */
	struct image_writer_params writer;
};

bool lf_show(const struct lf_show_params *params, const char *pack, struct error *err);
