#include "direct/tile.h"

size_t
SIMD(tile_size)(void)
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
	}
	spots->active = lanes_index() < count;
}

void
tile_scatter(const struct tile *tile, int first, const floats *values, union tile_floats *to)
{
	for (int lane = 0; lane < LANES && first + lane < tile->queue.count; lane++)
		to->pixels[tile->queue.pixels[first + lane]] = (*values)[lane];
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

/* `offset` is where the rays go through each pixel, from its centre. */
static void
look(struct tile *tile, const float offset[2], float blur)
{
	for (int i = 0; i < tile->rows * TILE_ROW_PACKETS; i++) {
		const int row = i / TILE_ROW_PACKETS;
		const ints column = lanes_index() + i % TILE_ROW_PACKETS * LANES;
		const floats x = lanes_to_float(column + tile->left) + (0.5f + offset[0]);
		const floats y = lanes_of((float)(tile->top + row) + 0.5f + offset[1]);
		const ints active = column < tile->right + 2 * TILE_MARGIN;
		struct surfaces *surfaces = &tile->surfaces[i];

		surfaces_see(surfaces, tile->shot, &(struct aim){x, y, .active = active}, blur);
		tile->saw_shape |= lanes_any(surfaces->spots.active);
		tile->coverage[i] = surfaces->coverage;
		lanes_store_int(tile->items + i * LANES, surfaces->item);
		tile->nearness.packets[i] = 1 / surfaces->distance;
		tile->normal[0].packets[i] = surfaces->spots.normal.x;
		tile->normal[1].packets[i] = surfaces->spots.normal.y;
		tile->normal[2].packets[i] = surfaces->spots.normal.z;
	}
}

static void
light(struct tile *tile)
{
	const struct lighting *lighting = &tile->shot->lighting;

	tile_find_openness(tile);
	for (int i = TILE_MARGIN * TILE_ROW_PACKETS; i < tile->bottom * TILE_ROW_PACKETS; i++)
		tile->colors[i] =
			shade_sky(&tile->surfaces[i], &lighting->sky, &tile->openness.packets[i]);
	for (size_t i = 0; i < lighting->lamps.count; i++)
		tile_add_lamp(tile, &lighting->lamps.items[i]);
}

static void
add_up(struct tile *tile, bool is_first)
{
	for (int i = TILE_MARGIN * TILE_ROW_PACKETS; i < tile->bottom * TILE_ROW_PACKETS; i++) {
		const struct haul before = is_first ? (struct haul){0} : tile->sums[i];

		tile->sums[i] = (struct haul){lanes3_add(before.color, tile->colors[i]),
		                              before.coverage + tile->coverage[i]};
	}
}

static void
take_samples(struct tile *tile)
{
	const struct pass *pass = &tile->shot->pass;

	for (int i = 0; i < pass->count; i++) {
		float offset[2];

		pattern_in_pixel(pass->first + i * pass->stride, pass->total, offset);
		look(tile, offset, 1 / sqrtf((float)pass->total));
		light(tile);
		add_up(tile, i == 0);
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

static int
at_most(int count, int limit)
{
	return count < limit ? count : limit;
}

bool
SIMD(tile_draw)(struct tile *tile, const struct direct *direct, int left, int top)
{
	const struct shot *shot = direct->shot;

	tile->direct = direct;
	tile->saw_shape = false;
	tile->shot = shot;
	tile->left = left - TILE_MARGIN;
	tile->top = top - TILE_MARGIN;
	tile->right = TILE_MARGIN + at_most(shot->width - left, TILE_STRIDE);
	tile->bottom = TILE_MARGIN + at_most(shot->height - top, TILE_STRIDE);
	tile->rows = at_most(tile->bottom + 2 * TILE_MARGIN, TILE_SIDE);
	memset(tile->edges, 0, sizeof tile->edges);
	if (shot->pass.total > 0) {
		take_samples(tile);
	} else {
		look(tile, (const float[]){0, 0}, 1);
		tile_find_edges(tile);
		light(tile);
		tile_smooth_edges(tile);
		add_up(tile, true);
	}
	deliver(tile);
	return tile->saw_shape;
}
