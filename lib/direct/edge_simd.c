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
	struct sample sample;
};

static struct haul
shade_spray(const struct tile *tile, int pixel, const struct spray *spray)
{
	const int row = pixel / TILE_SIDE;
	const struct aim aim = {.x = spray->x + (float)(tile->left + pixel % TILE_SIDE),
	                        .y = spray->y + (float)(tile->top + row),
	                        .active = lanes_of_int(-1)};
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
aim_sprays(struct spray sprays[PATTERN_EDGE / LANES])
{
	for (int i = 0; i < PATTERN_EDGE; i++) {
		struct spray *spray = &sprays[i / LANES];
		float offset[2];

		pattern_in_pixel(i, PATTERN_EDGE, offset);
		spray->x[i % LANES] = 0.5f + offset[0];
		spray->y[i % LANES] = 0.5f + offset[1];
		spray->sample.total = PATTERN_EDGE;
		sample_set_lane(&spray->sample, i % LANES, i);
	}
}

void
tile_smooth_edges(struct tile *tile)
{
	struct spray sprays[PATTERN_EDGE / LANES] = {0};

	aim_sprays(sprays);
	tile_enqueue(tile, tile->edges);
	for (int i = 0; i < tile->queue.count; i++) {
		const int pixel = tile->queue.pixels[i];
		struct haul sum = {0}, *to = &tile->sums[pixel / LANES];

		for (size_t j = 0; j < COUNT_OF(sprays); j++)
			haul_add(&sum, shade_spray(tile, pixel, &sprays[j]));
		to->coverage[pixel % LANES] = lanes_sum(sum.coverage) / PATTERN_EDGE;
		lanes3_set(&to->color, pixel % LANES, lanes_sum(sum.color.x) / PATTERN_EDGE,
		           lanes_sum(sum.color.y) / PATTERN_EDGE,
		           lanes_sum(sum.color.z) / PATTERN_EDGE);
	}
}
