/*
 * One square of the picture while it is drawn. For files named *_simd.c.
 *
 * Each pixel gets one camera ray, and one shadow ray a lamp. Neighbours are compared to find where
 * that is not enough, so a tile has a margin of pixels that it looks at but leaves to other tiles.
 */
#pragma once

#include "direct/surface.h"
#include "shot/deposit.h"

enum {
	TILE_SIDE = 64, /* a row's pixels are the bits of a uint64_t */
	TILE_MARGIN = (TILE_SIDE - TILE_STRIDE) / 2,
	TILE_PIXELS = TILE_SIDE * TILE_SIDE,
	TILE_PACKETS = TILE_PIXELS / LANES,
	TILE_ROW_PACKETS = TILE_SIDE / LANES,
};

/* A number for each pixel, row after row, to be taken singly or by the packet. */
union tile_floats {
	float pixels[TILE_PIXELS];
	floats packets[TILE_PACKETS];
};

/* Pixels, as places in such arrays, that are to have more rays. */
struct tile_queue {
	int pixels[TILE_PIXELS];
	int count;
};

struct tile {
	const struct direct *direct;
	const struct shot *shot;
	int left, top;     /* of the margin, in the picture */
	int right, bottom; /* just past the last pixel that is ours, in the tile */
	int rows;          /* how many are looked at */

	struct surfaces surfaces[TILE_PACKETS];
	struct lanes3 colors[TILE_PACKETS];
	floats coverage[TILE_PACKETS];
	struct haul sums[TILE_PACKETS];
	bool saw_shape;
	union tile_floats openness, share; /* how much of the sky, and of one lamp, is in sight */
	uint64_t edges[TILE_SIDE];         /* of each row, the pixels that will be drawn again */
	struct tile_queue queue;

	/* Copied out of `surfaces`, so that neighbours can be loaded. */
	int32_t items[TILE_PIXELS];
	union tile_floats nearness, normal[3]; /* the first is 1 / distance */
};

/* Gathers the queue's pixels from `first` on, one a lane, for as many as there are. */
#define tile_gather SIMD(tile_gather)
void tile_gather(const struct tile *tile, int first, struct spots *spots);

/* Stores the lanes at those same pixels. */
#define tile_scatter SIMD(tile_scatter)
void tile_scatter(const struct tile *tile, int first, const floats *values, union tile_floats *to);

/* Adds the set bits of each row to the queue, in blocks, so that a packet's rays stay together. */
#define tile_enqueue SIMD(tile_enqueue)
void tile_enqueue(struct tile *tile, const uint64_t rows[TILE_SIDE]);

/* Fills in `openness`, for our own pixels and one more to the right and below. */
#define tile_find_openness SIMD(tile_find_openness)
void tile_find_openness(struct tile *tile);

/* Adds one lamp's light to `colors`. */
#define tile_add_lamp SIMD(tile_add_lamp)
void tile_add_lamp(struct tile *tile, const struct lamp *lamp);

/* Adds to `edges` the pixels that a silhouette or a crease may run through. */
#define tile_find_edges SIMD(tile_find_edges)
void tile_find_edges(struct tile *tile);

/* Draws those again, with many rays. */
#define tile_smooth_edges SIMD(tile_smooth_edges)
void tile_smooth_edges(struct tile *tile);

/* The bits of a row that are our own pixels. */
static inline uint64_t
tile_own_bits(const struct tile *tile, int y)
{
	return y >= TILE_MARGIN && y < tile->bottom
	               ? (UINT64_C(1) << tile->right) - (1 << TILE_MARGIN)
	               : 0;
}

/* The bits that a mask over this packet stands for in its row. */
static inline uint64_t
tile_row_bits(ints mask, int packet)
{
	return (uint64_t)lanes_bits(mask) << packet % TILE_ROW_PACKETS * LANES;
}

static inline float
tile_normals_agree(const struct tile *tile, int a, int b)
{
	return tile->normal[0].pixels[a] * tile->normal[0].pixels[b] +
	       tile->normal[1].pixels[a] * tile->normal[1].pixels[b] +
	       tile->normal[2].pixels[a] * tile->normal[2].pixels[b];
}
