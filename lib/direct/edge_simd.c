/* Adaptive anti-aliasing: a packet or more of rays for each pixel that an edge runs through. */
#include "direct/tile.h"

/* The weight below which the shapes of a reflection are too faint to show steps. */
#define FAINT 0.02f

/* Where a pixel's two opposite neighbours, `apart` from it, show that a shape ends or folds. */
static ints
breaks(const struct sheet *sheet, int pixel, int apart)
{
	const ints item = lanes_load_int(sheet->items + pixel);
	const struct lanes3 normal = tile_load(sheet->normal, pixel);
	const floats agreement =
		lanes_min(lanes3_dot(normal, tile_load(sheet->normal, pixel - apart)),
	                  lanes3_dot(normal, tile_load(sheet->normal, pixel + apart)));

	/* On one face, however steep and by any projection, the three points lie in its plane. */
	const struct lanes3 point = tile_load(sheet->point, pixel);
	const floats kink =
		lanes3_dot(lanes3_add(lanes3_sub(tile_load(sheet->point, pixel - apart), point),
	                              lanes3_sub(tile_load(sheet->point, pixel + apart), point)),
	                   normal);
	const ints uneven = (lanes_abs(kink) > 1.5f * lanes_load(sheet->width.pixels + pixel)) |
	                    (agreement < 0.96f);

	return (lanes_load_int(sheet->items + pixel - apart) != item) |
	       (lanes_load_int(sheet->items + pixel + apart) != item) |
	       (uneven & (item != RAY_NOTHING));
}

static ints
flares(const struct sheet *sheet, int pixel, int apart)
{
	const float *glow = sheet->glow.pixels + pixel;

	return lanes_abs(lanes_load(glow - apart) + lanes_load(glow + apart) -
	                 2 * lanes_load(glow)) > 0.15f;
}

static void
find_grains(struct tile *tile)
{
	const struct finish *finishes = tile->shot->paintwork.finishes.items;
	uint64_t rows[TILE_SIDE] = {0};

	for (int pixel = 0; pixel < tile->rows * TILE_SIDE; pixel++) {
		const int item = tile->sheet->items[pixel];

		rows[pixel / TILE_SIDE] |= (uint64_t)(item >= 0 && finishes[item].is_grain)
		                           << pixel % TILE_SIDE;
	}
	for (int y = TILE_MARGIN; y < tile->bottom; y++)
		tile->grains[y] = tile->edges[y] & (rows[y - 1] | rows[y + 1] | rows[y] |
		                                    rows[y] << 1 | rows[y] >> 1);
}

void
tile_find_edges(struct tile *tile)
{
	const struct sheet *sheet = tile->sheet;

	for (int i = TILE_MARGIN * TILE_ROW_PACKETS; i < tile->bottom * TILE_ROW_PACKETS; i++) {
		const int y = i / TILE_ROW_PACKETS, pixel = i * LANES;
		const ints matters = sheet->weight.packets[i] > FAINT;
		ints edges = flares(sheet, pixel, 1) | flares(sheet, pixel, TILE_SIDE);

		if (lanes_any(matters))
			edges |= matters &
			         (breaks(sheet, pixel, 1) | breaks(sheet, pixel, TILE_SIDE));
		tile->edges[y] |= tile_row_bits(edges, i) & tile_own_bits(tile, y);
	}
	if (tile->shot->paintwork.any_grain && sheet == &tile->nearest)
		find_grains(tile);
}

/* Each ray takes its contact shading from whichever pixels close by saw the same thing. */
static floats
borrow_openness(const struct sheet *sheet, int pixel, const struct meeting *meeting)
{
	const int x = pixel % TILE_SIDE, y = pixel / TILE_SIDE;
	floats sum = lanes_of(1e-9f), total = sum;

	for (int row = y - (y > TILE_MARGIN); row <= y + 1; row++)
		for (int column = x - (x > TILE_MARGIN); column <= x + 1; column++) {
			const int at = row * TILE_SIDE + column;
			const float normal[] = {sheet->normal[0].pixels[at],
			                        sheet->normal[1].pixels[at],
			                        sheet->normal[2].pixels[at]};

			if (sheet->openness.pixels[at] < 0)
				continue;
			const floats agreement =
				lanes_max(lanes3_dot(meeting->landing.normal, lanes3_of(normal)),
			                  lanes_of(0.1f));
			const floats weight = lanes_select(meeting->hits.item == sheet->items[at],
			                                   agreement * agreement, lanes_of(1e-5f));
			sum += weight * sheet->openness.pixels[at];
			total += weight;
		}
	return sum / total;
}

/* A packet of an edge's samples, and their places in the pixel. */
struct spray {
	floats x, y;
	ints active;
	struct sample sample;
};

static struct haul
shade_spray(const struct tile *tile, int pixel, const struct spray *spray)
{
	const int row = pixel / TILE_SIDE;
	const struct aim aim = {.x = spray->x + (float)(tile->left + pixel % TILE_SIDE),
	                        .y = spray->y + (float)(tile->top + row),
	                        .active = spray->active};
	struct beam beam;
	struct surfaces surfaces;
	struct meeting meeting;

	beam_from_camera(&beam, &tile->shot->view, &aim, 0.8f);
	beam_meet(tile->direct, &beam, &surfaces, &meeting);
	const floats openness = lanes_any(surfaces.wants_sky) && tile->shot->lighting.sky.reach > 0
	                                ? borrow_openness(&tile->nearest, pixel, &meeting)
	                                : lanes_of(1);
	return follow_on(&(struct fork){tile->direct, &beam, &surfaces, &meeting, {0}},
	                 &spray->sample, &openness);
}

static void
aim_sprays(struct spray sprays[PATTERN_EDGE / LANES], int count)
{
	for (int i = 0; i < count; i++) {
		struct spray *spray = &sprays[i / LANES];
		float offset[2];

		pattern_in_pixel(i, count, offset);
		spray->active[i % LANES] = -1;
		spray->x[i % LANES] = 0.5f + offset[0];
		spray->y[i % LANES] = 0.5f + offset[1];
		spray->sample.total = count;
		sample_set_lane(&spray->sample, i % LANES, i);
	}
}

static void
smooth(struct tile *tile, const uint64_t rows[TILE_SIDE], int count)
{
	struct spray sprays[PATTERN_EDGE / LANES] = {0};
	const float share = 1 / (float)count;

	aim_sprays(sprays, count);
	tile_enqueue(tile, rows);
	for (int i = 0; i < tile->queue.count; i++) {
		const int pixel = tile->queue.pixels[i];
		struct haul sum = {0}, *to = &tile->sums[pixel / LANES];

		for (int j = 0; j * LANES < count; j++)
			haul_add(&sum, shade_spray(tile, pixel, &sprays[j]));
		to->coverage[pixel % LANES] = lanes_sum(sum.coverage) * share;
		lanes3_set(&to->color, pixel % LANES, lanes_sum(sum.color.x) * share,
		           lanes_sum(sum.color.y) * share, lanes_sum(sum.color.z) * share);
	}
}

void
tile_smooth_edges(struct tile *tile)
{
	for (int y = 0; y < TILE_SIDE; y++)
		tile->edges[y] &= ~tile->grains[y];
	smooth(tile, tile->edges, PATTERN_EDGE);
	if (tile->shot->paintwork.any_grain)
		smooth(tile, tile->grains, PATTERN_GRAIN);
}
