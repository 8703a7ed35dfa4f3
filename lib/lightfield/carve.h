/* Choosing the facets of a relief: many where an error of depth would show, and few elsewhere. */
#pragma once

#include "base/memory.h"
#include "lightfield/relief.h"

typedef LIST(struct lf_facet) lf_facets;

struct lf_carving {
	const struct lf_view *source; /* padded, and with the levels to come close to */
	const struct lf_view *view;   /* whose levels are spoilt */
	int grain;
	float pixels_a_level; /* how far an error of one level moves a point */
	float price;          /* of a bit, in squared codes */
};

/* Replaces the list's contents. */
SIMD_DECLARE(bool, lf_carve,
             (const struct lf_carving *carving, lf_facets *facets, struct error *err));
