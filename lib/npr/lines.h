/*
 * Outlines: the dark sides of a picture's edges and the contours of its geometry, smoothed along
 * their way, after the flow-based difference of Gaussians of Kang, Lee and Chui (2007).
 */
#pragma once

#include "npr/field.h"

struct lines {
	struct plane strength; /* from 0 to 1, and LINES_EDGE at a line's edge; padded */
	/* At half the size, for blurred edges: how far off one is, in those pixels, and how strong.
	 */
	struct plane offset, firmness, spare[2];

	struct plane soft; /* the luma, blurred a little and dark between hues; padded */
	float weight; /* below 1 for lines too thin to draw, which are to be made faint instead */
};

#define LINES_EDGE 0.3f

struct lines_style {
	float width;  /* about that of a line, in pixels */
	float detail; /* 1 is usual, more takes fainter edges, and 0 only contours */
};

/* The part of the next that sets `offset` and `firmness`, from `soft`. */
SIMD_DECLARE(bool, lines_find_blurred,
             (struct lines * lines, const struct subject *subject, float detail,
              struct error *err));

/* Uses the subject's scratch. */
SIMD_DECLARE(bool, lines_find,
             (struct lines * lines, const struct field *field, struct subject *subject,
              struct lines_style style, struct error *err));
#define lines_find(...) SIMD_PICK(lines_find)(__VA_ARGS__)

static inline void
lines_free(struct lines *lines)
{
	planes_free(&lines->strength, 1);
	planes_free(&lines->soft, 1);
	planes_free(&lines->offset, 1);
	planes_free(&lines->firmness, 1);
	planes_free(lines->spare, 2);
}
