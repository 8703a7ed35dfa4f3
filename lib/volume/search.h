/* The one walk behind every query: it finds the pairs of faces that may be within a distance. */
#pragma once

#include "base/simd.h"
#include "volume/hierarchy.h"

/* A hierarchy and where it stands. Without one it is the oriented box `map`, and its face is 0. */
struct search_side {
	const struct hierarchy *tree;
	struct affine map;
};

struct search {
	double limit;  /* the visitor may lower it as it goes */
	bool is_eager; /* try the nearest first, in the hope of that or of an early end */
	enum simd_level level;

	/* Returns false to end the search. */
	bool (*visit)(struct search *search, uint32_t face_a, uint32_t face_b);
	void *context;

	uint64_t tests; /* of one volume against another, counted on */
};

/*
 * Visits every pair within the limit, and some beyond it. At least one side has a hierarchy, and
 * two must be of one kind. Given the same side twice, it visits each pair of different faces once.
 */
void search_faces(struct search *search, const struct search_side *a, const struct search_side *b);

/* No less than how far a side reaches from a point. */
double search_reach(const struct search_side *side, struct vec3 from);

/* The workings, for wide trees. */
SIMD_DECLARE(void, search_wide,
             (struct search * search, const struct search_side *a, const struct search_side *b));
