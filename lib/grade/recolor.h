/* Carries images and single colours from one colour space to another, fitting them on request. */
#pragma once

#include "grade/codec.h"
#include "grade/job.h"
#include "grade/spaces.h"

struct recolor_params {
	struct space_wish from; /* by default the image's own, or srgb */
	struct space_wish to;   /* by default srgb, or for floats linear */
	enum fit_method method;
	double exposure; /* stops */
	double knee;
	bool marks; /* what is outside the gamut becomes magenta */
	int threads;
};

struct recolor_tally {
	size_t total, outside;
};

/* Start with {.params = ...}. It must not move. */
struct recolor {
	struct recolor_params params;
	struct recolor_tally last, all; /* of the last image, and of everything */
	bool warned_of_nan, warned_of_codes;
	float peak; /* the largest channel that a survey has found, for FIT_SCALE_IMAGE */

	struct color_space from, to;
	struct mat3 matrix;
	struct fit fit;
	struct decoder_tables decoder;
	struct encoder_tables encoder;
	struct image result;
	struct image known; /* the labels and sample type of the input that all this is ready for */
	bool is_ready;
};

/* Resolves the spaces for colours that have no labels. The rest do this for themselves. */
bool recolor_prepare(struct recolor *recolor, struct error *err);

/* One colour. What needs no fitting keeps double precision. */
struct vec3 recolor_color(struct recolor *recolor, struct vec3 color);

/* These are grade_handlers, whose context is the recolor. */
bool recolor_row(void *context, struct grade_row *row, struct error *err);
bool recolor_survey_row(void *context, struct grade_row *row, struct error *err);
const struct image *recolor_image(void *context, const struct image *frame, enum sample_type type,
                                  struct error *err);

void recolor_free(struct recolor *recolor);
