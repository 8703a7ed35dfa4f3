/* Finding a palette from a picture, and keeping it true through a film. */
#pragma once

#include "filter/palette.h"

enum { CLUSTER_BINS = 64 };

/* Ready for a first frame when zeroed. Too large for the stack. */
struct cluster {
	struct palette palette;
	struct palette_samples samples;
	double miss;                /* the last frame's mean squared distance, */
	double tone;                /* its mean value, */
	float shares[CLUSTER_BINS]; /* and its coarse histogram */
};

/*
 * Suits a palette of at most so many colours to the next frame. Returns true if it was found
 * afresh: at a cut, or because the palette's count was 0. Otherwise each colour keeps its index.
 */
bool cluster_follow(struct cluster *cluster, const struct layers *layers, int most);
