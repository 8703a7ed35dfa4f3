/* What the rays through a lattice of points see. For files named *_simd.c. */
#pragma once

#include "shot/sight.h"
#include "sketch/sketch.h"

/* The rows of a square's corners are this far apart. */
enum { LATTICE_STRIDE = SKETCH_SIDE + LANES, LATTICE_POINTS = (SKETCH_SIDE + 1) * LATTICE_STRIDE };

/* A number for each point, so that neighbours can be loaded. */
struct lattice {
	float color[4][LATTICE_POINTS]; /* and the coverage */
	float point[3][LATTICE_POINTS], normal[3][LATTICE_POINTS], face_normal[3][LATTICE_POINTS];
	float width[LATTICE_POINTS]; /* of a pixel there */

	int32_t part[LATTICE_POINTS]; /* a line runs wherever this changes; 0 for nothing */
	int32_t tone[LATTICE_POINTS]; /* and the colour may jump wherever this does */
};

/* Looks through a packet of points, and stores what it sees from `first` on. True if it is a shape.
 */
#define lattice_look SIMD(lattice_look)
bool lattice_look(struct lattice *lattice, int first, const struct sketch *sketch,
                  const struct aim *aim, float blur);
