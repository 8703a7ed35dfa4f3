/*
 * Optical flow between grey frames, by a search for patches from coarse to fine (Kroeger and others
 * 2016). Wherever the motion of the whole picture explains a patch, that patch has just that
 * motion, so a still background has none at all.
 */
#pragma once

#include "plane/plane.h"

enum { FLOW_HALVINGS = 3, FLOW_CELL = 1 << FLOW_HALVINGS, FLOW_MOST_LEVELS = 12 };

/* Start with {.threads = N}. */
struct flow {
	int threads;

	/* The results have a pixel for each cell, and are padded. */
	struct plane back[2]; /* to where it was in the frame before, in pixels right and down */
	struct plane misfit;  /* the mean square of what that leaves unexplained */

	int levels;
	struct plane now[FLOW_MOST_LEVELS], before[FLOW_MOST_LEVELS];
	struct plane found[2], spare;
	struct plane firmness[3]; /* the means of each patch's gradients: xx, xy and yy */
	struct plane evidence[5], pooled[5];
};

/* Takes in the next frame: a padded plane of values from 0 to 1. */
bool flow_add(struct flow *flow, const struct plane *grey, struct error *err);

/* Compares the last two, which must be of one size. */
bool flow_find(struct flow *flow, struct error *err);

void flow_free(struct flow *flow);
