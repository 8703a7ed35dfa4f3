/*
 * One block of the lattice that metaballs are sampled on. Lengths are in steps of the lattice, from
 * the block's first sample. Its last samples along each axis are the first of the next block.
 */
#pragma once

#include <stdint.h>

#include "base/memory.h"
#include "base/simd.h"

enum {
	BLOCK_CELLS = 15,
	BLOCK_SIDE = BLOCK_CELLS + 1,
	BLOCK_SAMPLES = BLOCK_SIDE * BLOCK_SIDE * BLOCK_SIDE,
	BLOCK_EDGES = 3 * BLOCK_SAMPLES,
	BALL_REACH = 3, /* how many radii away a ball is felt */
};

/* A ball's weight falls from 1 at its centre. Where their sum is below this there is no matter. */
#define LEAST_WEIGHT 0.6f

struct block_ball {
	float x, y, z, radius;
	float falloff; /* 1 over the square of its reach */
};

struct block_field {
	LIST(struct block_ball) balls;
	float values[BLOCK_SAMPLES]; /* above 0 inside; stale in rows that no ball reaches */
	uint16_t inside[BLOCK_SIDE][BLOCK_SIDE]; /* by z and y, a bit for each x */
};

struct block_vertex {
	float place[3], normal[3];
};

/* An edge runs from a sample to the next along an axis. Edges are numbered in order of z, y, x. */
static inline uint16_t
block_edge(int x, int y, int z, int axis)
{
	return (uint16_t)(3 * (x + BLOCK_SIDE * (y + BLOCK_SIDE * z)) + axis);
}

static inline void
block_edge_start(int edge, int start[3])
{
	start[0] = edge / 3 % BLOCK_SIDE;
	start[1] = edge / 3 / BLOCK_SIDE % BLOCK_SIDE;
	start[2] = edge / 3 / BLOCK_SIDE / BLOCK_SIDE;
}

/* Fills in `inside` and `values` from the balls. */
SIMD_DECLARE(void, metaballs_sample, (struct block_field * field));

/* Finds where the surface crosses each of these edges. */
SIMD_DECLARE(void, metaballs_cross,
             (const struct block_field *field, const uint16_t *edges, size_t count,
              struct block_vertex *vertices));

/* The triangles in a cell, as edges of the first cell, for each set of corners that are inside. */
struct cube_cases {
	struct cube_case {
		uint16_t count, edges[15];
	} of[256];
};

void metaballs_list_cases(struct cube_cases *cases);

/* The pieces of surface that one thread has cut, end to end. Empty when zeroed. */
struct cuttings {
	LIST(uint16_t) edges; /* that are crossed, in order, but for those of the next blocks */
	LIST(struct block_vertex) vertices; /* beside them */
	LIST(uint16_t) corners;             /* of triangles, as edges */
};

/* Samples a block's balls, and adds its piece. */
bool metaballs_cut(struct cuttings *cuttings, struct block_field *field,
                   const struct cube_cases *cases, struct error *err);
