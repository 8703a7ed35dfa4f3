/* How dark a drawing should be at each place. */
#pragma once

#include "npr/lines.h"

struct shading {
	struct plane darkness; /* 0 for bare paper, to 1; padded */
	struct plane guided; /* at a quarter of the size: 1 at a guide line, falling to 0 far off */
	struct plane around, spare[2];

	/* The darkest, the middle and the lightest luma, which change but slowly. */
	float levels[3];
	bool is_moving[3];
};

struct shading_style {
	float weight;              /* 1 is usual, and 0 leaves all bare */
	float blank;               /* the lightest share of the range, which is left bare */
	float indication;          /* the share of the darkness that fades away from guide lines */
	const struct plane *guide; /* 1 on them, at any size; NULL for contours or strong edges */
};

/* Comes first in each frame, and sets `around` and `levels`. */
bool shading_survey(struct shading *shading, const struct subject *subject, struct error *err);

/* How many times as faint as usual the picture's edges are, from 1. */
float shading_faintness(const struct shading *shading);

SIMD_DECLARE(bool, shading_find,
             (struct shading * shading, const struct subject *subject, const struct field *field,
              const struct lines *lines, const struct shading_style *style, struct error *err));
#define shading_find(...) SIMD_PICK(shading_find)(__VA_ARGS__)

/* The part of that which sets `guided`. */
bool shading_find_guides(struct shading *shading, const struct subject *subject,
                         const struct field *field, const struct lines *lines,
                         const struct plane *guide, struct error *err);

void shading_free(struct shading *shading);
