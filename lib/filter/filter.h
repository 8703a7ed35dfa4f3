/*
 * The plain filters. Each keeps a frame's size, depth, alpha and tag, and works on stored values;
 * all but the blur see linear light through the sRGB curve.
 */
#pragma once

#include "image/pass.h"

enum { FILTER_MOST_COLORS = 256, FILTER_USUAL_LEVELS = 4 };

/* The fields that the defaults leave at 0 or NULL stand for options that were not given. */
struct filter_params {
	int repeat;
	double radius; /* a Gaussian's standard deviation, in pixels */

	int levels, colors;
	const char *palette; /* a list of #rrggbb, or a picture's path */
	const char *block;   /* N or WxH */
	bool dither;

	double reinforce; /* negative for the edges alone */

	const char *paper; /* paper, canvas, linen, or a picture's path */
	double strength, scale;
	uint64_t seed;

	int threads;
};

static inline struct filter_params
filter_defaults(void)
{
	return (struct filter_params){.repeat = 1,
	                              .reinforce = -1,
	                              .paper = "paper",
	                              .strength = 0.5,
	                              .scale = 1,
	                              .threads = 1};
}

bool filter_blur_open(struct image_filter *filter, const struct filter_params *params,
                      struct error *err);

/* A grey frame comes out in colour if the given palette has any. */
bool filter_quantize_open(struct image_filter *filter, const struct filter_params *params,
                          struct error *err);

/* The edges alone are grey. */
bool filter_edges_open(struct image_filter *filter, const struct filter_params *params,
                       struct error *err);

bool filter_texture_open(struct image_filter *filter, const struct filter_params *params,
                         struct error *err);
