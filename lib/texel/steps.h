/* Steps of one ray through one cell, a step to a lane. For files named *_simd.c. */
#pragma once

#include "base/simd.h"
#include "math/lanes3.h"
#include "texel/coat.h"

struct steps {
	const struct texel_coat *coat;
	uint32_t cell;
	int count;
	int level;        /* -1 for the floors */
	float coarser;    /* the share of the next level up */
	bool is_whole;    /* or only the ellipsoids are read */
	struct lanes3 at; /* in texels along u, v and w */

	/* Of what is read. Lanes beyond the count are empty. */
	floats terms[VOXEL_TERMS]; /* turned to the cell's axes */
	uints luck;
	int void_depth; /* of an empty octant around the last step, or 0, */
	float last[3];  /* and that step's place in its texel */
};

#define steps_read SIMD(steps_read)
void steps_read(struct steps *steps);
