/* Matching the pixels of B with those of the example, at one level, and painting from them. */
#pragma once

#include "analogy/example.h"

/* B and B' at one level. */
struct analogy_canvas {
	struct plane planes[ANALOGY_PLANES];
	struct plane correction; /* added to the luma that the matches give */
	struct plane stirred;    /* above 0 where matches are to be sought */
	LIST(struct analogy_spot) matches;
};

struct analogy_sweep {
	const struct analogy_level *level;
	const struct analogy_canvas *canvas;
	float coherence;
	uint64_t seed;
	int number; /* sweeps take turns in direction, and in the pixels that ask the tree */
	int threads;
};

/* Improves each stirred pixel's match. The planes are only read. */
SIMD_DECLARE(void, analogy_match, (const struct analogy_sweep *sweep));
#define analogy_match(...) SIMD_PICK(analogy_match)(__VA_ARGS__)

/* Fills and pads 1 or 3 planes of the result: a pixel is what the matches around it propose. */
SIMD_DECLARE(void, analogy_vote,
             (const struct analogy_canvas *canvas, const struct analogy_level *level, int channels,
              int threads));
#define analogy_vote(...) SIMD_PICK(analogy_vote)(__VA_ARGS__)
