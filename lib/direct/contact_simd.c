/*
 * Contact shading: how much of the sky nearby things hide. It changes slowly, so it is measured at
 * every fourth pixel, and the gaps are halved twice, by more rays only where their ends disagree.
 */
#include "direct/tile.h"

enum { COARSEST = 4, GRAIN_SHARES = 12 };

/* What hides the sky is lit itself, and gives some back. A floor, being open to all of it, more. */
#define HIDDEN_BY_SHAPE 0.95f
#define HIDDEN_BY_PLANE 0.4f

/* The share of the sky's light that what was hit stops, if it may be glass. */
static floats
solidity(const struct paintwork *paintwork, const struct hits *hits)
{
	floats share = lanes_of(1);

	for (unsigned bits = lanes_bits(hits->item != RAY_NOTHING); bits; bits &= bits - 1) {
		const int lane = __builtin_ctz(bits);
		const struct finish_numbers *numbers =
			&paintwork->finishes.items[hits->item[lane]].numbers;
		const float tint = (numbers->color[0] + numbers->color[1] + numbers->color[2]) / 3;

		share[lane] -= 0.7f * numbers->transmission * (1 - numbers->metallic) *
		               fminf(tint * tint, 1);
	}
	return share;
}

/*
 * A normal plus an even point of the unit sphere is spread by the cosine law, so all rays count
 * alike. A normal a little longer keeps them from grazing.
 */
floats
contact_openness(const struct shot *shot, const struct spots *spots, const struct lanes3 *on_sphere,
                 int count)
{
	const float reach = shot->lighting.sky.reach;
	struct rays rays = {.origin = spots->origin,
	                    .reach = lanes_of(reach),
	                    .active = spots->active & ray_might_hit(shot->world, &spots->origin,
	                                                            &spots->normal, reach)};
	floats hidden = {0};

	for (int i = 0; i < count && lanes_any(rays.active); i++) {
		const floats chance = lanes_clamp(0.5f + 0.5f * on_sphere[i].x, 0, 0.999f);
		struct hits hits;

		rays.direction =
			lanes3_unit(lanes3_step(on_sphere[i], spots->normal, lanes_of(1.002f)));
		look_nearest(&shot->paintwork, &rays, &chance, &hits);

		/* Fading with distance hides where the reach ends. A miss is at that end. */
		const floats share = (1 - hits.distance / reach) *
		                     lanes_select(hits.on_plane, lanes_of(HIDDEN_BY_PLANE),
		                                  lanes_of(HIDDEN_BY_SHAPE));
		hidden += shot->paintwork.any_glass ? share * solidity(&shot->paintwork, &hits)
		                                    : share;
	}
	return 1 - lanes_keep(rays.active, hidden) / (float)count;
}

/* The points that aim a sample's rays. */
struct fan {
	struct lanes3 points[PATTERN_SKY];
	int count;
};

static struct lanes3
gather(const union tile_floats vectors[3], ints pixels)
{
	return (struct lanes3){lanes_gather(vectors[0].pixels, pixels),
	                       lanes_gather(vectors[1].pixels, pixels),
	                       lanes_gather(vectors[2].pixels, pixels)};
}

/* Among grains, each pixel of a block of four by three sends only its share of the sky's rays. */
static void
aim_share(struct fan *fan, ints pixels)
{
	const ints share = (pixels % 4 * 3 + pixels / TILE_SIDE % 3) * 5 % GRAIN_SHARES;

	fan->count = PATTERN_SKY / GRAIN_SHARES;
	for (int i = 0; i < fan->count; i++)
		fan->points[i] =
			lattice_on_sphere(sample_point(&(struct sample){.total = GRAIN_SHARES},
		                                       share, lanes_of_int(i), fan->count));
}

static void
measure(struct tile *tile, struct fan *fan, const uint64_t rows[TILE_SIDE], bool are_grains)
{
	struct sheet *sheet = tile->sheet;

	tile_enqueue(tile, rows);
	for (int first = 0; first < tile->queue.count; first += LANES) {
		const ints active = lanes_index() < tile->queue.count - first;
		const ints pixels = lanes_load_int(tile->queue.pixels + first) & active;
		const struct spots spots = {.origin = gather(sheet->point, pixels),
		                            .normal = gather(sheet->normal, pixels),
		                            .active = active};

		if (are_grains)
			aim_share(fan, pixels);
		const floats openness =
			contact_openness(tile->shot, &spots, fan->points, fan->count);
		for (int lane = 0; lane < LANES && active[lane]; lane++)
			sheet->openness.pixels[pixels[lane]] = openness[lane];
	}
}

/* Grains are drawn again, by rays that take the mean of the pixels around, so few will do there. */
static void
measure_all(struct tile *tile, struct fan *fan, uint64_t rows[TILE_SIDE])
{
	if (tile->shot->paintwork.any_grain) {
		uint64_t grains[TILE_SIDE];
		struct fan share;

		for (int y = 0; y < TILE_SIDE; y++) {
			grains[y] = rows[y] & tile->grains[y];
			rows[y] &= ~grains[y];
		}
		measure(tile, &share, grains, true);
	}
	measure(tile, fan, rows, false);
}

/* The known pixels around those of a packet that lie on the same surface, as far as we can tell. */
struct guess {
	floats sum, count, least, most;
};

static inline void
consult(struct guess *guess, const struct sheet *sheet, int pixel, int neighbour, ints where)
{
	const struct lanes3 normal = tile_load(sheet->normal, pixel);
	const floats rise = lanes3_dot(
		lanes3_sub(tile_load(sheet->point, neighbour), tile_load(sheet->point, pixel)),
		normal);
	const floats value = lanes_load(sheet->openness.pixels + neighbour);
	const ints alike =
		where & (value >= 0) &
		(lanes_load_int(sheet->items + pixel) == lanes_load_int(sheet->items + neighbour)) &
		(lanes3_dot(normal, tile_load(sheet->normal, neighbour)) > 0.75f) &
		(lanes_abs(rise) < 5 * lanes_load(sheet->width.pixels + pixel));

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
interpolate(struct tile *tile, int packet, int step, ints crowded)
{
	const int pixel = packet * LANES, y = pixel / TILE_SIDE;
	const ints x = lanes_index() + pixel % TILE_SIDE;
	const int rise = (y - TILE_MARGIN) % (2 * step) * TILE_SIDE;
	const ints wanted = on_lattice(x, step, tile->right) & (x < TILE_SIDE - 1) & crowded;
	const ints between = wanted & (((x - TILE_MARGIN) & (2 * step - 1)) != 0),
		   in_line = wanted & ~between;
	struct guess guess = {.least = lanes_of(1)};

	for (int side = -1; side <= 1; side += 2) {
		consult(&guess, tile->sheet, pixel, pixel + side * step + rise, between);
		if (rise) {
			consult(&guess, tile->sheet, pixel, pixel + side * step - rise, between);
			consult(&guess, tile->sheet, pixel, pixel + side * rise, in_line);
		}
	}
	const ints unknown = rise ? wanted : between;
	const floats needed =
		step == 1 ? lanes_of(1)
			  : lanes_select(rise ? between : ~unknown, lanes_of(4), lanes_of(2));
	const ints sure = unknown & (guess.count >= needed) &
	                  (guess.most - guess.least < 0.16f / (float)step);

	tile->sheet->openness.packets[packet] =
		lanes_select(sure, guess.sum / guess.count, tile->sheet->openness.packets[packet]);
	return unknown & ~sure;
}

/* Takes all to be open, and finds where that may be wrong. False if it is nowhere. */
static bool
find_crowded(struct tile *tile, ints crowded[TILE_PACKETS])
{
	const float reach = tile->shot->lighting.sky.reach;
	ints any = {0};

	for (int i = 0; i < TILE_PACKETS; i++) {
		crowded[i] = tile->surfaces[i].wants_sky;
		tile->sheet->openness.packets[i] =
			lanes_select(crowded[i], lanes_of(1), lanes_of(-1));
		if (reach == 0 || !lanes_any(crowded[i]))
			continue;

		const struct lanes3 point = tile_load(tile->sheet->point, i * LANES),
				    normal = tile_load(tile->sheet->normal, i * LANES);
		crowded[i] &= ray_might_hit(tile->shot->world, &point, &normal, reach);
		any |= crowded[i];
	}
	return lanes_any(any);
}

void
tile_find_openness(struct tile *tile)
{
	ints crowded[TILE_PACKETS];
	struct fan fan;

	if (!find_crowded(tile, crowded))
		return;
	fan.count = tile_quota(tile, PATTERN_SKY);
	for (int i = 0; i < fan.count; i++)
		fan.points[i] = lattice_on_sphere(
			sample_point(&tile->sample, tile->sample.sky, lanes_of_int(i), fan.count));
	for (int step = COARSEST; step >= 1; step /= 2) {
		uint64_t rows[TILE_SIDE] = {0};

		for (int y = TILE_MARGIN; y < tile->bottom + step; y += step)
			for (int i = y * TILE_ROW_PACKETS; i < (y + 1) * TILE_ROW_PACKETS; i++) {
				const ints x = lanes_index() + i % TILE_ROW_PACKETS * LANES;

				if (lanes_any(crowded[i]))
					rows[y] |= tile_row_bits(
						step == COARSEST
							? crowded[i] &
								  on_lattice(x, step, tile->right)
							: interpolate(tile, i, step, crowded[i]),
						i);
			}
		measure_all(tile, &fan, rows);
	}
}
