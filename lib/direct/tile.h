/*
 * One square of the picture while it is drawn. For files named *_simd.c.
 *
 * Each pixel gets one camera ray, and one shadow ray a lamp. Neighbours are compared to find where
 * that is not enough, so a tile has a margin of pixels that it looks at but leaves to other tiles.
 * What the pixels see in a mirror, or through glass, is a further layer, drawn in the same way.
 */
#pragma once

#include "direct/fork.h"

enum {
	TILE_SIDE = 64, /* a row's pixels are the bits of a uint64_t */
	TILE_MARGIN = (TILE_SIDE - TILE_STRIDE) / 2,
	TILE_PIXELS = TILE_SIDE * TILE_SIDE,
	TILE_PACKETS = TILE_PIXELS / LANES,
	TILE_ROW_PACKETS = TILE_SIDE / LANES,
	TILE_BUNDLES = 10,
	TILE_NO_RAY = -3, /* in place of an item */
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

/* What is kept of a layer in a form that lets neighbours be loaded. */
struct sheet {
	int32_t items[TILE_PIXELS];
	union tile_floats point[3], normal[3]; /* the shape's own normal, without bumps */
	union tile_floats width;               /* of the pixel there */
	union tile_floats weight, glow; /* of the ray, and of what it sees that needs no light */
	union tile_floats openness;     /* to the sky; negative where that is not wanted */
};

/* The rays of a layer that is still to be drawn. */
struct bundle {
	float strongest; /* of the weights */
	bool has_beam[TILE_PACKETS];
	struct beam beams[TILE_PACKETS];
};

struct tile {
	const struct direct *direct;
	const struct shot *shot;
	int left, top;     /* of the margin, in the picture */
	int right, bottom; /* just past the last pixel that is ours, in the tile */
	int rows;          /* how many are looked at */
	bool saw_shape;
	struct sample sample;
	struct haul sums[TILE_PACKETS];
	uint64_t edges[TILE_SIDE];  /* of each row, the pixels that will be drawn again */
	uint64_t grains[TILE_SIDE]; /* those of them at or beside a finish that `is_grain` */

	/* Of the layer being drawn. */
	struct sheet *sheet;
	float strongest; /* of its rays' weights */
	struct surfaces surfaces[TILE_PACKETS];
	union tile_floats share; /* of one lamp that is in sight */
	struct tile_queue queue;
	struct bundle *branches[BRANCH_COUNT]; /* NULL until it has such a ray */

	struct sheet nearest, further;
	bool is_taken[TILE_BUNDLES];
	struct bundle bundles[TILE_BUNDLES];
};

/* Adds to `sums` all that the camera sees through this point of each pixel and of the lens. */
#define tile_take_sample SIMD(tile_take_sample)
void tile_take_sample(struct tile *tile, const float offset[2], const float lens[2]);

/* Gathers the queue's pixels from `first` on, one a lane, for as many as there are. */
#define tile_gather SIMD(tile_gather)
void tile_gather(const struct tile *tile, int first, struct spots *spots);

/* Adds the set bits of each row to the queue, in blocks, so that a packet's rays stay together. */
#define tile_enqueue SIMD(tile_enqueue)
void tile_enqueue(struct tile *tile, const uint64_t rows[TILE_SIDE]);

/* Fills in the sheet's `openness`, for our own pixels and one more to the right and below. */
#define tile_find_openness SIMD(tile_find_openness)
void tile_find_openness(struct tile *tile);

/* Adds one beacon's light to `sums`. */
#define tile_add_lamp SIMD(tile_add_lamp)
void tile_add_lamp(struct tile *tile, const struct beacon *beacon);

/* Adds to `edges` the pixels that a silhouette, a crease or the rim of a glow may run through. */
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

/* The vectors of a packet's worth of pixels, from any one on. */
static inline struct lanes3
tile_load(const union tile_floats vectors[3], int pixel)
{
	return (struct lanes3){lanes_load(vectors[0].pixels + pixel),
	                       lanes_load(vectors[1].pixels + pixel),
	                       lanes_load(vectors[2].pixels + pixel)};
}

/* How many rays a pixel of this layer sends for a job that at most takes so many. */
static inline int
tile_quota(const struct tile *tile, int rays)
{
	const int thrift = tile->strongest < 0.25f ? 4 : 1;

	return sample_quota(&tile->sample, rays / thrift);
}

/* Whether rays are spent where they are needed, and not on a set number of samples. */
static inline bool
tile_adapts(const struct tile *tile)
{
	return tile->shot->pass.total == 0;
}
