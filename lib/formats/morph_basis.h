/*
 * Turns any changes of a shape into morph targets, a frame at a time. What the targets so far
 * cannot make becomes one more, at right angles to them (Gram-Schmidt). So a rod that only grows
 * needs one, and a twist a handful, however long the clip.
 */
#pragma once

#include "base/memory.h"

enum { MORPH_BASIS_MOST = 256 };

/* Empty when zeroed. */
struct morph_basis {
	size_t size; /* numbers in a shape */
	float tolerance;
	float *base, *rest;
	LIST(float *) targets;            /* offsets, each of length 1 as a whole */
	double weights[MORPH_BASIS_MOST]; /* of the latest shape */
	bool is_short;                    /* some shape needed more targets than there may be */
};

/* Copies the shape that the offsets start from. No number of a fit is off by over the tolerance. */
bool morph_basis_open(struct morph_basis *basis, const float *shape, size_t size, float tolerance,
                      struct error *err);

/* Finds the weights that make a shape. */
bool morph_basis_fit(struct morph_basis *basis, const float *shape, struct error *err);

void morph_basis_free(struct morph_basis *basis);
