#include "direct/tile.h"

#include "math/least.h"

size_t
SIMD(tile_room)(void)
{
	return sizeof(struct tile);
}

void
tile_gather(const struct tile *tile, int first, struct spots *spots)
{
	const int count = tile->queue.count - first;

	for (int lane = 0; lane < LANES; lane++) {
		const int pixel = tile->queue.pixels[first + (lane < count ? lane : 0)];
		const struct spots *from = &tile->surfaces[pixel / LANES].spots;

		lanes3_copy_lane(&spots->origin, lane, &from->origin, pixel % LANES);
		lanes3_copy_lane(&spots->normal, lane, &from->normal, pixel % LANES);
		lanes3_copy_lane(&spots->across, lane, &from->across, pixel % LANES);
		lanes3_copy_lane(&spots->down, lane, &from->down, pixel % LANES);
		spots->depth[lane] = from->depth[pixel % LANES];
		spots->item[lane] = from->item[pixel % LANES];
	}
	spots->active = lanes_index() < count;
}

void
tile_enqueue(struct tile *tile, const uint64_t rows[TILE_SIDE])
{
	enum { BLOCK = 8 };

	tile->queue.count = 0;
	for (int left = 0; left < TILE_SIDE; left += BLOCK)
		for (int y = 0; y < tile->rows; y++)
			for (uint64_t bits = rows[y] >> left & ((1 << BLOCK) - 1); bits;
			     bits &= bits - 1)
				tile->queue.pixels[tile->queue.count++] =
					y * TILE_SIDE + left + __builtin_ctzll(bits);
}

/* Passes take the samples in order of time, so each is given a place that has no such order. */
static void
take_samples(struct tile *tile)
{
	const struct pass *pass = &tile->shot->pass;
	const int total = tile_adapts(tile) ? 1 : pass->total;

	for (int i = 0; i < pass->count; i++) {
		const int index = pass->first + i * pass->stride;
		float offset[2], lens[2];

		pattern_in_pixel(pattern_rank(index, total, FOR_PIXEL), total, offset);
		pattern_on_lens(pattern_rank(index, total, FOR_LENS), total, lens);
		tile->sample = sample_of(index, total);
		tile_take_sample(tile, offset, lens);
	}
}

static void
deliver(const struct tile *tile)
{
	for (int y = TILE_MARGIN; y < tile->bottom; y++)
		for (int x = 0; x < tile->right; x += LANES)
			deposit(tile->shot, &tile->sums[(y * TILE_SIDE + x) / LANES],
			        tile->left + x, tile->top + y, x > 0 ? 0 : TILE_MARGIN,
			        tile->right - x < LANES ? tile->right - x : LANES);
}

bool
SIMD(tile_draw)(const void *context, void *room, int left, int top)
{
	const struct direct *direct = context;
	struct tile *tile = room;
	const struct shot *shot = direct->shot;

	tile->direct = direct;
	tile->saw_shape = false;
	tile->shot = shot;
	tile->left = left - TILE_MARGIN;
	tile->top = top - TILE_MARGIN;
	tile->right = TILE_MARGIN + tiling_extent(&direct->tiling, left, shot->width);
	tile->bottom = TILE_MARGIN + tiling_extent(&direct->tiling, top, shot->height);
	tile->rows = lesser_int(tile->bottom + 2 * TILE_MARGIN, TILE_SIDE);
	memset(tile->edges, 0, sizeof tile->edges);
	memset(tile->grains, 0, sizeof tile->grains);
	memset(tile->sums, 0, sizeof tile->sums);
	take_samples(tile);
	if (tile_adapts(tile))
		tile_smooth_edges(tile);
	deliver(tile);
	return tile->saw_shape;
}
