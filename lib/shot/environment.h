/* A sky from a panorama. Directions are in its own space: y is up, and -z its middle column. */
#pragma once

#include "scene/thing.h"

/* Empty when zeroed. */
struct environment {
	uint64_t id, stamp; /* of the texture record and its data */
	int width, height;  /* 0 if there is no picture */
	float (*texels)[4]; /* linear RGB, from the top row down; then the chance of picking it */
	float overhead[3];  /* what a white floor shows under it */

	/* Running sums of those chances, each ending at 1: of the rows, and within each row. */
	float *rows, *columns;
};

/* Decodes the texture record, unless it holds that already. NULL empties it. */
bool environment_load(struct environment *environment, const struct thing *texture,
                      struct error *err);

void environment_free(struct environment *environment);
