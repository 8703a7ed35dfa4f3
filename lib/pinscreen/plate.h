/*
 * The picture of the pins' shadows. They are found on a grid that is locked to the lattice, so that
 * the two cannot beat, and only then resampled to pixels.
 */
#pragma once

#include "pinscreen/stencil.h"
#include "plane/resample.h"

enum { PLATE_TONES = 1024 };

struct plate {
	struct stencil stencil;
	int first[2], count[2];  /* the columns and rows that are in view */
	struct plane unevenness; /* of each pin's length */
	struct plane out;        /* the emergence of each, with that */
	struct plane parts, light;
	struct resizer resizer;
	int threads;

	/* For each stored grey from 0 to 1, how far in the pins are that show it. */
	float depths[PLATE_TONES + 1];
};

/* The params must have their picture's size and their lights' lengths. */
bool plate_prepare(struct plate *plate, const struct lattice *lattice,
                   const struct pin_params *params, double grain, struct error *err);

/* Leaves linear light in `light`, given how far in each pin is. */
SIMD_DECLARE(bool, plate_shade,
             (struct plate * plate, const struct plane *depths, struct error *err));

void plate_free(struct plate *plate);

/* Pins are alike when they are right in or right out, so that white and black are clean. */
#define PLATE_UNEVEN(out, unevenness) ((out) * (1 + 2 * (unevenness) * (1 - (out))))
