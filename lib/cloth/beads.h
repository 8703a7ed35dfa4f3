/* Beads in lanes. For files named *_simd.c. */
#pragma once

#include "cloth/piece.h"
#include "math/lanes3.h"
#include "math/lanes_rows.h"

#define INLINE static inline __attribute__((always_inline))

struct beads {
	struct lanes3 at;
	floats lightness;
};

/* Those at these indices or, given none, those that follow each other. */
INLINE struct beads
beads_load(const struct bead *beads, const uint32_t *indices)
{
	const float *rows[LANES];
	floats columns[4];

#pragma GCC unroll 16
	for (uint32_t i = 0; i < LANES; i++)
		rows[i] = &beads[indices ? indices[i] : i].x;
	lanes_gather_rows(columns, rows, 0);
	return (struct beads){{columns[0], columns[1], columns[2]}, columns[3]};
}

/* Stores what was loaded, moved by so much of a way. */
INLINE void
beads_move(struct bead *beads, const uint32_t *indices, struct beads loaded, struct lanes3 way,
           floats factor)
{
	const struct lanes3 at = lanes3_step(loaded.at, way, factor);
	float *rows[LANES];

#pragma GCC unroll 16
	for (uint32_t i = 0; i < LANES; i++)
		rows[i] = &beads[indices ? indices[i] : i].x;
	lanes_scatter_rows(rows, (const floats[]){at.x, at.y, at.z, loaded.lightness});
}

static inline struct lanes3
beads_spread(struct vec3 v)
{
	return lanes3_of((const float[]){(float)v.x, (float)v.y, (float)v.z});
}
