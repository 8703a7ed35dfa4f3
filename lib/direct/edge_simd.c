/* Adaptive anti-aliasing: a packet or more of rays for each pixel on a silhouette or a crease. */
#include "direct/tile.h"

enum { EDGE_SAMPLES = PATTERN_FEWEST };

/* Where a pixel's two opposite neighbours, `apart` from it, show that something lies between. */
static ints
breaks(const struct tile *tile, int pixel, int apart)
{
	const ints item = lanes_load_int(tile->items + pixel);
	const floats nearness = lanes_load(tile->nearness.pixels + pixel);
	floats before = {0}, after = {0};

	for (int axis = 0; axis < 3; axis++) {
		const float *normal = tile->normal[axis].pixels + pixel;

		before += lanes_load(normal) * lanes_load(normal - apart);
		after += lanes_load(normal) * lanes_load(normal + apart);
	}

	/* The inverse of distance is all but linear across a flat face, however steep. */
	const floats kink = lanes_load(tile->nearness.pixels + pixel - apart) +
	                    lanes_load(tile->nearness.pixels + pixel + apart) - 2 * nearness;
	const ints uneven =
		(lanes_abs(kink) > 0.01f * nearness) | (lanes_min(before, after) < 0.96f);

	return (lanes_load_int(tile->items + pixel - apart) != item) |
	       (lanes_load_int(tile->items + pixel + apart) != item) |
	       (uneven & (item != RAY_NOTHING));
}

void
tile_find_edges(struct tile *tile)
{
	for (int i = TILE_MARGIN * TILE_ROW_PACKETS; i < tile->bottom * TILE_ROW_PACKETS; i++) {
		const int y = i / TILE_ROW_PACKETS;
		const ints edges = breaks(tile, i * LANES, 1) | breaks(tile, i * LANES, TILE_SIDE);

		tile->edges[y] |= tile_row_bits(edges, i) & tile_own_bits(tile, y);
	}
}

/* Each ray takes its contact shading from whichever pixels close by saw the same thing. */
static floats
borrow_openness(const struct tile *tile, int pixel, const struct surfaces *surfaces)
{
	const int x = pixel % TILE_SIDE, y = pixel / TILE_SIDE;
	floats sum = {0}, total = {0};

	for (int row = y - (y > TILE_MARGIN); row <= y + 1; row++)
		for (int column = x - (x > TILE_MARGIN); column <= x + 1; column++) {
			const int at = row * TILE_SIDE + column;
			const float normal[] = {tile->normal[0].pixels[at],
			                        tile->normal[1].pixels[at],
			                        tile->normal[2].pixels[at]};
			const floats agreement =
				lanes_max(lanes3_dot(surfaces->spots.normal, lanes3_of(normal)),
			                  lanes_of(0.1f));
			const floats weight = lanes_select(surfaces->item == tile->items[at],
			                                   agreement * agreement, lanes_of(1e-5f));

			sum += weight * tile->openness.pixels[at];
			total += weight;
		}
	return sum / total;
}

/* The places of a packet of an edge's samples: in the pixel, and on each lamp. */
struct spray {
	floats x, y, u, v;
};

static struct haul
shade_spray(const struct tile *tile, int pixel, const struct spray *spray)
{
	const struct shot *shot = tile->shot;
	const int row = pixel / TILE_SIDE;
	const floats x = spray->x + (float)(tile->left + pixel % TILE_SIDE),
		     y = spray->y + (float)(tile->top + row);
	struct surfaces surfaces;

	surfaces_see(&surfaces, shot, &(struct aim){x, y, .active = lanes_of_int(-1)}, 0.8f);
	const floats openness = borrow_openness(tile, pixel, &surfaces);
	struct lanes3 color = shade_sky(&surfaces, &shot->lighting.sky, &openness);
	for (size_t i = 0; i < shot->lighting.lamps.count; i++) {
		const struct lamp *lamp = &shot->lighting.lamps.items[i];
		struct arrival arrival;

		lamp_arrival(&arrival, lamp, &surfaces.spots);
		if (!lanes_any(arrival.strength > 0))
			continue;
		const ints lit = lamp_reaches(shot, lamp, &arrival, &surfaces.spots.origin,
		                              &spray->u, &spray->v);
		const floats share = lanes_keep(lit, lanes_of(1));
		shade_lamp(&color, &surfaces, lamp, &arrival, &share);
	}
	return (struct haul){color, surfaces.coverage};
}

void
tile_smooth_edges(struct tile *tile)
{
	struct spray sprays[EDGE_SAMPLES / LANES];

	for (int i = 0; i < EDGE_SAMPLES; i++) {
		const struct pattern_ray *ray = &tile->direct->patterns.penumbra[0][i];
		struct spray *spray = &sprays[i / LANES];

		spray->x[i % LANES] = 0.5f + ray->pixel[0];
		spray->y[i % LANES] = 0.5f + ray->pixel[1];
		spray->u[i % LANES] = ray->light[0];
		spray->v[i % LANES] = ray->light[1];
	}
	tile_enqueue(tile, tile->edges);
	for (int i = 0; i < tile->queue.count; i++) {
		const int pixel = tile->queue.pixels[i];
		struct lanes3 sum = {0};

		floats coverage = {0};

		for (size_t j = 0; j < COUNT_OF(sprays); j++) {
			const struct haul haul = shade_spray(tile, pixel, &sprays[j]);

			sum = lanes3_add(sum, haul.color);
			coverage += haul.coverage;
		}
		tile->coverage[pixel / LANES][pixel % LANES] = lanes_sum(coverage) / EDGE_SAMPLES;
		lanes3_set(&tile->colors[pixel / LANES], pixel % LANES,
		           lanes_sum(sum.x) / EDGE_SAMPLES, lanes_sum(sum.y) / EDGE_SAMPLES,
		           lanes_sum(sum.z) / EDGE_SAMPLES);
	}
}
