/* The paint style: a ground, coats from the largest brush to the smallest, and light on the paint.
 */
#pragma once

#include "npr/coat.h"
#include "npr/grain.h"
#include "npr/lines.h"

enum { PAINTING_MOST_LAYERS = 8, PAINTING_LEVELS = 8 };

struct painting {
	struct brushwork work;
	struct field field;
	struct plane broad[2];
	struct plane smaller[PAINTING_LEVELS][3]; /* the colours, from a quarter of the size down */
	struct coat coats[PAINTING_MOST_LAYERS];
	struct plane body; /* the height of the paint, or how much pigment has gathered */
	struct plane error;

	struct grain grain;
	struct lines lines;
	float grain_amount, line_amount;
};

/* Each of these works on the subject's canvas. */
SIMD_DECLARE(void, painting_prime,
             (const struct painting *painting, const struct subject *subject));
SIMD_DECLARE(void, painting_brush,
             (const struct painting *painting, const struct coat *coat,
              const struct subject *subject));
SIMD_DECLARE(void, painting_finish,
             (const struct painting *painting, const struct subject *subject));

/* Leaves in the subject's first scratch how far the canvas is from the coat's reference. */
SIMD_DECLARE(void, painting_compare, (const struct coat *coat, const struct subject *subject));
