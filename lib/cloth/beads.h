/* Beads in lanes. For files named *_simd.c. */
#pragma once

#include "base/simd.h"
#include "cloth/piece.h"
#include "math/lanes3.h"
#include "math/lanes_rows.h"

struct beads {
	struct lanes3 at;
	floats lightness;
};

ALWAYS_INLINE struct beads
beads_load(const struct bead *beads, const uint32_t indices[LANES])
{
	const float *rows[LANES];
	floats columns[4];

#pragma GCC unroll 16
	for (int i = 0; i < LANES; i++)
		rows[i] = &beads[indices[i]].x;
	lanes_gather_rows(columns, rows, 0);
	return (struct beads){{columns[0], columns[1], columns[2]}, columns[3]};
}

ALWAYS_INLINE void
beads_store(struct bead *beads, const uint32_t indices[LANES], struct beads from)
{
	float *rows[LANES];

#pragma GCC unroll 16
	for (int i = 0; i < LANES; i++)
		rows[i] = &beads[indices[i]].x;
	lanes_scatter_rows(rows, (const floats[]){from.at.x, from.at.y, from.at.z, from.lightness});
}

static const uint32_t beads_in_a_run[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/* The same for those that follow each other. */
ALWAYS_INLINE struct beads
beads_load_run(const struct bead *beads)
{
	return beads_load(beads, beads_in_a_run);
}

ALWAYS_INLINE void
beads_store_run(struct bead *beads, struct beads from)
{
	beads_store(beads, beads_in_a_run, from);
}

ALWAYS_INLINE struct beads
beads_step(struct beads beads, struct lanes3 way, floats factor)
{
	return (struct beads){lanes3_step(beads.at, way, factor), beads.lightness};
}
