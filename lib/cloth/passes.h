/* The passes over all of a piece's knots, threads or creases. */
#pragma once

#include "cloth/piece.h"

/* Moves the knots on for a step, under gravity, and notes that as their guesses. */
SIMD_DECLARE(void, cloth_guess, (struct piece * piece, struct vec3 gravity));

/* Creases, threads and tethers, in that order. */
SIMD_DECLARE(void, cloth_tighten, (struct piece * piece));

/* Gives the knots the speed of what has moved them since their guesses. */
SIMD_DECLARE(void, cloth_react, (struct piece * piece));

/* Takes this share out of the difference between the velocities at the ends of each thread. */
SIMD_DECLARE(void, cloth_soothe, (struct piece * piece, float share));

/* Where a piece is and how it moves, measured from its origin. */
struct sweep {
	struct bounds places, velocities;
	struct vec3 mean; /* velocity */
};

SIMD_DECLARE(struct sweep, cloth_survey, (const struct piece *piece));

/* Drag, lift and damping, over so many seconds from this time. */
SIMD_DECLARE(void, cloth_blow,
             (struct piece * piece, const struct air *air, struct vec3 mean, double time,
              double seconds));
