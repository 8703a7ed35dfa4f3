/*
 * Contact shading: how much of the sky nearby things hide. It changes slowly, so it is measured at
 * every fourth pixel, and the gaps are halved twice, by more rays only where their ends disagree.
 */
#include "direct/tile.h"

enum { COARSEST = 4 };

/* What hides the sky is lit itself, and gives some back. A floor, being open to all of it, more. */
#define HIDDEN_BY_SHAPE 0.95f
#define HIDDEN_BY_PLANE 0.4f

static floats
measure_openness(const struct direct *direct, const struct spots *spots)
{
	const struct shot *shot = direct->shot;
	const float reach = shot->lighting.sky.reach;
	struct rays rays = {.origin = spots->origin, .reach = lanes_of(reach)};
	const ints crowded =
		spots->active & ray_might_hit(shot->world, &spots->origin, &spots->normal, reach);
	floats total = lanes_of(1e-9f), hidden = {0};

	for (int i = 0; i < PATTERN_SKY && lanes_any(crowded); i++) {
		struct hits hits;

		rays.direction = lanes3_of(direct->patterns.sky[i]);
		const floats cosine = lanes3_dot(rays.direction, spots->normal);
		rays.active = crowded & (cosine > 0.03f);
		if (!lanes_any(rays.active))
			continue;
		ray_nearest(shot->world, &rays, &hits);

		/* Fading with distance hides where the reach ends. A miss is at that end. */
		const floats weight = lanes_keep(rays.active, cosine - 0.03f),
			     far = hits.distance / reach;
		total += weight;
		hidden += weight * (1 - far) *
		          lanes_select(hits.on_plane, lanes_of(HIDDEN_BY_PLANE),
		                       lanes_of(HIDDEN_BY_SHAPE));
	}
	return 1 - hidden / total;
}

static void
measure(struct tile *tile, const uint64_t rows[TILE_SIDE])
{
	tile_enqueue(tile, rows);
	for (int first = 0; first < tile->queue.count; first += LANES) {
		struct spots spots;

		tile_gather(tile, first, &spots);
		const floats openness = measure_openness(tile->direct, &spots);
		tile_scatter(tile, first, &openness, &tile->openness);
	}
}

/* The known pixels around those of a packet that lie on the same surface, as far as we can tell. */
struct guess {
	floats sum, count, least, most;
};

static inline void
consult(struct guess *guess, const struct tile *tile, int pixel, int neighbour, ints where)
{
	floats agreement = {0};

	for (int axis = 0; axis < 3; axis++)
		agreement += lanes_load(tile->normal[axis].pixels + pixel) *
		             lanes_load(tile->normal[axis].pixels + neighbour);
	const floats nearness = lanes_load(tile->nearness.pixels + pixel);
	const floats value = lanes_load(tile->openness.pixels + neighbour);
	const ints alike =
		where &
		(lanes_load_int(tile->items + pixel) == lanes_load_int(tile->items + neighbour)) &
		(agreement > 0.75f) &
		(lanes_abs(lanes_load(tile->nearness.pixels + neighbour) - nearness) <
	         0.1f * nearness);

	guess->sum += lanes_keep(alike, value);
	guess->count -= lanes_to_float(alike);
	guess->least = lanes_select(alike, lanes_min(value, guess->least), guess->least);
	guess->most = lanes_select(alike, lanes_max(value, guess->most), guess->most);
}

/* The pixels at multiples of `step`, a power of two, from our first to as far as ours need. */
static ints
on_lattice(ints place, int step, int end)
{
	return (place >= TILE_MARGIN) & (((place - TILE_MARGIN) & (step - 1)) == 0) &
	       (place < end + step);
}

/*
 * Fills in the packet's pixels that lie `step` from known ones, and returns those that it cannot.
 * The last step is too short for much to happen, so there one good neighbour is enough.
 */
static ints
interpolate(struct tile *tile, int packet, int step)
{
	const int pixel = packet * LANES, y = pixel / TILE_SIDE;
	const ints x = lanes_index() + pixel % TILE_SIDE;
	const int rise = (y - TILE_MARGIN) % (2 * step) * TILE_SIDE;
	const ints wanted = on_lattice(x, step, tile->right) & (x < TILE_SIDE - 1) &
	                    tile->surfaces[packet].spots.active;
	const ints between = wanted & (((x - TILE_MARGIN) & (2 * step - 1)) != 0),
		   in_line = wanted & ~between;
	struct guess guess = {.least = lanes_of(1)};

	for (int side = -1; side <= 1; side += 2) {
		consult(&guess, tile, pixel, pixel + side * step + rise, between);
		if (rise) {
			consult(&guess, tile, pixel, pixel + side * step - rise, between);
			consult(&guess, tile, pixel, pixel + side * rise, in_line);
		}
	}
	const ints unknown = rise ? wanted : between;
	const floats needed =
		step == 1 ? lanes_of(1)
			  : lanes_select(rise ? between : ~unknown, lanes_of(4), lanes_of(2));
	const ints sure = unknown & (guess.count >= needed) &
	                  (guess.most - guess.least < 0.16f / (float)step);

	tile->openness.packets[packet] =
		lanes_select(sure, guess.sum / guess.count, tile->openness.packets[packet]);
	return unknown & ~sure;
}

void
tile_find_openness(struct tile *tile)
{
	for (int i = 0; i < TILE_PACKETS; i++)
		tile->openness.packets[i] = lanes_of(1);
	for (int step = COARSEST; step >= 1 && tile->shot->lighting.sky.reach > 0; step /= 2) {
		uint64_t rows[TILE_SIDE] = {0};

		for (int y = TILE_MARGIN; y < tile->bottom + step; y += step)
			for (int i = y * TILE_ROW_PACKETS; i < (y + 1) * TILE_ROW_PACKETS; i++) {
				const ints x = lanes_index() + i % TILE_ROW_PACKETS * LANES;
				const ints active = tile->surfaces[i].spots.active;

				rows[y] |= tile_row_bits(
					step == COARSEST ? active & on_lattice(x, step, tile->right)
							 : interpolate(tile, i, step),
					i);
			}
		measure(tile, rows);
	}
}
