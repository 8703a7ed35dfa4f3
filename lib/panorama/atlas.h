/*
 * A picture at every halving of its width and of its height (a ripmap), so that a filter of any
 * proportions needs few taps. Only the tiles that are asked for are ever worked out.
 */
#pragma once

#include "math/least.h"
#include "panorama/vista.h"
#include "plane/rgba.h"

enum {
	ATLAS_STEPS = 16, /* sizes along each axis */
	ATLAS_LEVELS = ATLAS_STEPS * ATLAS_STEPS,
	ATLAS_BORDER = 8,
	ATLAS_TILE_WIDTH = 32,
	ATLAS_TILE_HEIGHT = 16,
};

/* One size along one axis. A cube's sheets, its faces, lie one under another. */
struct atlas_axis {
	int size;  /* of a sheet */
	int room;  /* with its borders, in whole tiles */
	int tiles; /* over all the sheets */
};

struct atlas {
	const struct image *image; /* borrowed */
	struct vista vista;
	int sheets;
	struct atlas_axis across[ATLAS_STEPS], down[ATLAS_STEPS];

	/* A level's number is its step across, and ATLAS_STEPS times its step down. */
	rgba *pixels[ATLAS_LEVELS];
	int32_t first_tile[ATLAS_LEVELS + 1];
	uint8_t *states; /* of each tile */
	LIST(int32_t) pending;
};

/* Takes a new picture, in a zeroed atlas or a used one. It must last while the atlas is read. */
bool atlas_set(struct atlas *atlas, const struct image *image, const struct vista *vista,
               struct error *err);

/* Makes the tiles whose flags are set, and those around them. There is a flag for each tile. */
bool atlas_fill(struct atlas *atlas, const _Atomic uint8_t *flags, int threads, struct error *err);

void atlas_free(struct atlas *atlas);

static inline size_t
atlas_tile_count(const struct atlas *atlas)
{
	return (size_t)atlas->first_tile[ATLAS_LEVELS];
}

/* The rest is between atlas.c and atlas_simd.c. */

/* By its first column and row within its sheet, which in the border are negative. */
struct atlas_tile {
	int level, sheet, x, y;
};

static inline bool
atlas_halves_across(int level)
{
	return level % ATLAS_STEPS > level / ATLAS_STEPS;
}

/* The level that this one is made from. */
static inline int
atlas_parent(int level)
{
	return level - (atlas_halves_across(level) ? 1 : ATLAS_STEPS);
}

/* Where a column or row that may be out of the sheet is kept. */
static inline int
atlas_resolve(int place, int size, bool wraps)
{
	if (wraps)
		return place >= 0 && place < size ? place : (place % size + size) % size;
	return clamp_int(place, -ATLAS_BORDER, size + ATLAS_BORDER - 1);
}

enum { ATLAS_TAPS = 8 };

/* The first of the taps that a column or row is made from, where there were `from` and are `to`. */
static inline int
atlas_first_tap(int place, int from, int to)
{
	return (int)floor((place + 0.5) * from / to + 0.5) - ATLAS_TAPS / 2;
}

/* The tiles that it is made from must be there. The picture itself stands in for level 0 across. */
SIMD_DECLARE(void, atlas_make_tile, (const struct atlas *atlas, struct atlas_tile tile));
