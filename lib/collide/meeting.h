/* The queries, for one pair of parts. The answers are the same for every kind of hierarchy. */
#pragma once

#include "collide/part.h"

enum query { QUERY_FIRST, QUERY_ALL, QUERY_DISTANCE, QUERY_TIME };

/* Two faces that touch, and a point of both. A solid's face is -1. */
struct touch {
	long faces[2];
	struct vec3 at;
};

/* Start with the first three members, and the value that no parts would give. */
struct meeting {
	enum query query;
	enum simd_level level;
	bool lists; /* the touches of QUERY_ALL */

	/* So far: how many touches there are, the least gap, or the least share of the way. */
	double value;
	uint32_t witness[2]; /* the faces that last improved it */
	LIST(struct touch) touches;

	uint64_t volume_tests, triangle_tests;
	bool has_failed; /* for want of memory */
};

/*
 * Adds two parts to the value, for any query but QUERY_TIME. They may be one mesh, but not both
 * planes, and their shells must be ready. `hint` is NULL, or two faces to try first.
 */
void meeting_add(struct meeting *meeting, const struct part *a, const struct part *b,
                 const uint32_t hint[2]);

/* The same for QUERY_TIME. */
void meeting_add_sweep(struct meeting *meeting, const struct part *a, const struct part *b);

/* The gap between a face of each. A solid's face is ignored. */
struct nearest meeting_gap(const struct part *a, const struct triangle *face_a,
                           const struct part *b, const struct triangle *face_b);
