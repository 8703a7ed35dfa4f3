/* A view as its references would have it, in exact integers. */
#pragma once

#include "lightfield/view.h"

enum { LF_HEAVIEST = 16, LF_UNIT_GAIN = 256 };

struct lf_reference {
	const struct lf_view *view;  /* padded */
	struct lf_shift there, back; /* from the predicted view to it, and the other way */
	int weight;                  /* from 1 to LF_HEAVIEST */
};

struct lf_references {
	struct lf_reference items[LF_MOST_REFERENCES];
	int count;
};

/* Gives a view the levels of its first two references, as seen from its own place. */
SIMD_DECLARE(void, lf_carry_levels, (const struct lf_view *view, const struct lf_references *from));

/* Gives a view that has levels the colours that they lead to; with no references, mid grey. */
SIMD_DECLARE(void, lf_predict, (const struct lf_view *view, const struct lf_references *from));
