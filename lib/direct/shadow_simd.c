/*
 * Soft shadows. Each pixel sends one scout to the lamp, and any 4x4 of them cover its disc. Where
 * all the scouts near a pixel agree, it is in full light or full shadow; only the rest get more.
 */
#include "direct/lamp.h"
#include "direct/tile.h"
#include "math/least.h"

enum { SCOUT_RANGE = TILE_MARGIN };

/* A beacon that needs this many rays has wide penumbras. */
enum { SPARSE_RAYS = 64 };

/* A share of a lamp too small to be worth following. */
#define FAINT 0.01f

/* The difference between neighbours up to which a wide penumbra is taken to run straight. */
#define GENTLE 0.06f

/* For each row, the pixels whose scouts got through, were stopped, and were dimmed. */
struct reports {
	uint64_t lit[TILE_SIDE], dark[TILE_SIDE], dim[TILE_SIDE];
};

/* The rays of a pixel in a penumbra. */
struct volley {
	struct shadow_ray rays[PATTERN_MOST];
	int count;
};

static void
aim_scouts(struct shadow_ray scouts[4], const struct tile *tile, const struct beacon *beacon)
{
	const struct scouts *places = &tile->direct->scouts;

	for (int row = 0; row < 4; row++) {
		scouts[row] = (struct shadow_ray){0};
		for (int lane = 0; lane < LANES; lane++) {
			const float *place = beacon->lamp.type == LIGHT_AREA
			                             ? places->on_square[row][lane % 4]
			                             : places->on_disc[row][lane % 4];

			scouts[row].u[lane] = place[0];
			scouts[row].v[lane] = place[1];
		}
	}
}

static void
send_scouts(struct tile *tile, const struct beacon *beacon, struct reports *reports)
{
	struct shadow_ray scouts[4];

	aim_scouts(scouts, tile, beacon);
	for (int i = 0; i < tile->rows * TILE_ROW_PACKETS; i++) {
		const struct spots *spots = &tile->surfaces[i].spots;
		const int y = i / TILE_ROW_PACKETS;
		struct arrival arrival;

		tile->share.packets[i] = lanes_of(0);
		if (!lanes_any(spots->active))
			continue;
		lamp_arrival(&arrival, beacon, spots);
		const ints facing = arrival.strength > 0;
		if (!lanes_any(facing))
			continue;
		const floats share =
			lamp_share(tile->shot, beacon, spots, &arrival, &scouts[y % 4], 1);
		tile->share.packets[i] = share;
		reports->lit[y] |= tile_row_bits(share >= 1, i);
		reports->dark[y] |= tile_row_bits(facing & (share <= 0), i);
		reports->dim[y] |= tile_row_bits((share > 0) & (share < 1), i);
	}
}

/* A scout that was dimmed unlike the one before it, or above, disagrees with all. */
static void
compare_dimmed(const struct tile *tile, struct reports *reports)
{
	for (int y = 1; y < tile->rows; y++)
		for (int i = y * TILE_ROW_PACKETS;
		     reports->dim[y] && i < (y + 1) * TILE_ROW_PACKETS; i++) {
			const float *share = tile->share.pixels + i * LANES;
			const floats change = lanes_max(
				lanes_abs(lanes_load(share) - lanes_load(share - 1)),
				lanes_abs(lanes_load(share) - lanes_load(share - TILE_SIDE)));

			reports->dark[y] |= reports->dim[y] & tile_row_bits(change > FAINT, i);
		}
}

/* The pixels of row y that have a set one within `range` pixels. */
static uint64_t
spread(const uint64_t rows[TILE_SIDE], int y, int range)
{
	uint64_t bits = 0;

	for (int row = y - range; row <= y + range; row++)
		bits |= rows[row];
	for (int step = 0; step < range; step++)
		bits |= bits << 1 | bits >> 1;
	return bits;
}

/* The rays also start from all over the pixel, which smooths the edge of a hard shadow. */
static void
aim_volley(struct volley *volley, const struct tile *tile, const struct beacon *beacon)
{
	const struct sample *sample = &tile->sample;

	volley->count = tile_quota(tile, beacon->rays);
	for (int i = 0; i < volley->count; i++) {
		struct shadow_ray *ray = &volley->rays[i];
		float offset[2] = {0};

		*ray = shadow_ray_to(
			beacon, sample_point(sample, sample->lamp, lanes_of_int(i), volley->count));
		if (tile_adapts(tile))
			pattern_in_pixel(i * 7 % volley->count, volley->count, offset);
		ray->across = offset[0];
		ray->down = offset[1];
	}
}

/* What is known while the penumbras of one beacon are followed. Each row's pixels are bits. */
struct survey {
	struct tile *tile;
	const struct beacon *beacon;
	struct volley volley;
	uint64_t unmeasured[TILE_SIDE];
	uint64_t measured[TILE_SIDE];   /* by a whole volley */
	uint64_t surprising[TILE_SIDE]; /* lately found to be unlike their scouts */
};

static void
settle(struct survey *survey, int pixel, float share)
{
	const uint64_t bit = UINT64_C(1) << pixel % TILE_SIDE;

	if (fabsf(share - survey->tile->share.pixels[pixel]) > FAINT)
		survey->surprising[pixel / TILE_SIDE] |= bit;
	survey->unmeasured[pixel / TILE_SIDE] &= ~bit;
	survey->tile->share.pixels[pixel] = share;
}

static void
measure(struct survey *survey, const uint64_t wanted[TILE_SIDE])
{
	struct tile *tile = survey->tile;

	tile_enqueue(tile, wanted);
	for (int first = 0; first < tile->queue.count; first += LANES) {
		struct spots spots;
		struct arrival arrival;

		tile_gather(tile, first, &spots);
		lamp_arrival(&arrival, survey->beacon, &spots);
		const floats share = lamp_share(tile->shot, survey->beacon, &spots, &arrival,
		                                survey->volley.rays, survey->volley.count);
		for (int lane = 0; lane < LANES && first + lane < tile->queue.count; lane++)
			settle(survey, tile->queue.pixels[first + lane], share[lane]);
	}
	for (int y = 0; y < TILE_SIDE; y++)
		survey->measured[y] |= wanted[y];
}

/* Gives a pixel the mean of the two or four measured ones around it, if that is safe. */
static void
fill_in(struct survey *survey, int x, int y)
{
	const struct tile *tile = survey->tile;
	const int pixel = y * TILE_SIDE + x;
	float sum = 0, least = 1, most = 0;

	for (int i = 0; i < 4; i++) {
		const int column = x + x % 2 * (i % 2 ? 1 : -1), row = y + y % 2 * (i / 2 ? 1 : -1);
		const int at = row * TILE_SIDE + column;
		const float share = tile->share.pixels[at];

		if (!(survey->measured[row] >> column & 1) ||
		    tile->sheet->items[at] != tile->sheet->items[pixel])
			return;
		sum += share;
		least = lesser(share, least);
		most = greater(share, most);
	}

	/* Its scout may have found something too thin for them to notice. */
	const bool is_belied = (least == 1 || most == 0) && tile->share.pixels[pixel] != most;
	if (most - least < GENTLE && !is_belied)
		settle(survey, pixel, sum / 4);
}

/* A wide penumbra changes slowly, so every other pixel of every other row may be enough. */
static void
measure_sparsely(struct survey *survey, const uint64_t wanted[TILE_SIDE],
                 const uint64_t facing[TILE_SIDE])
{
	uint64_t lattice[TILE_SIDE] = {0};

	for (int y = TILE_MARGIN; y <= survey->tile->bottom; y += 2) {
		const uint64_t near = wanted[y - 1] | wanted[y] | wanted[y + 1];

		lattice[y] = (near | near << 1 | near >> 1) & UINT64_C(0x5555555555555555) &
		             facing[y] & ~survey->measured[y];
	}
	measure(survey, lattice);
	for (int y = TILE_MARGIN; y < survey->tile->bottom; y++)
		for (uint64_t bits = wanted[y] & survey->unmeasured[y]; bits; bits &= bits - 1)
			fill_in(survey, __builtin_ctzll(bits), y);
}

/* Scouts can all miss a thin shadow or a chink of light, so a penumbra is followed to its end. */
static void
follow_penumbras(struct survey *survey, uint64_t doubtful[TILE_SIDE],
                 const uint64_t facing[TILE_SIDE])
{
	const struct tile *tile = survey->tile;

	for (uint64_t any = 1; any;) {
		memset(survey->surprising, 0, sizeof survey->surprising);
		if (survey->beacon->rays >= SPARSE_RAYS && survey->volley.count >= 8)
			measure_sparsely(survey, doubtful, facing);
		for (int y = TILE_MARGIN; y < tile->bottom; y++)
			doubtful[y] &= survey->unmeasured[y];
		measure(survey, doubtful);
		any = 0;
		for (int y = TILE_MARGIN; y < tile->bottom; y++) {
			doubtful[y] = spread(survey->surprising, y, 1) & survey->unmeasured[y];
			any |= doubtful[y];
		}
	}
}

static void
refine_penumbras(struct tile *tile, const struct beacon *beacon, const struct reports *reports)
{
	const int range = beacon_is_soft(beacon) ? SCOUT_RANGE : 1;
	uint64_t facing[TILE_SIDE], doubtful[TILE_SIDE] = {0}, any = 0;

	for (int y = 0; y < TILE_SIDE; y++)
		facing[y] = reports->lit[y] | reports->dark[y] | reports->dim[y];
	for (int y = TILE_MARGIN; y < tile->bottom; y++) {
		const uint64_t lit = spread(reports->lit, y, range),
			       dark = spread(reports->dark, y, range);

		doubtful[y] = ((lit & dark) | ((lit | dark) & spread(reports->dim, y, range))) &
		              facing[y] & tile_own_bits(tile, y) & ~tile->edges[y];
		any |= doubtful[y];
	}
	if (!any)
		return;

	struct survey survey;
	survey.tile = tile;
	survey.beacon = beacon;
	aim_volley(&survey.volley, tile, beacon);
	for (int y = 0; y < TILE_SIDE; y++) {
		survey.unmeasured[y] = facing[y] & tile_own_bits(tile, y) & ~tile->edges[y];
		survey.measured[y] = 0;
	}
	follow_penumbras(&survey, doubtful, facing);
}

void
tile_add_lamp(struct tile *tile, const struct beacon *beacon)
{
	struct reports reports = {0};

	send_scouts(tile, beacon, &reports);
	compare_dimmed(tile, &reports);
	if (beacon_is_soft(beacon) || tile_adapts(tile))
		refine_penumbras(tile, beacon, &reports);
	for (int i = TILE_MARGIN * TILE_ROW_PACKETS; i < tile->bottom * TILE_ROW_PACKETS; i++) {
		struct arrival arrival;

		if (!lanes_any(tile->share.packets[i] > 0))
			continue;
		lamp_arrival(&arrival, beacon, &tile->surfaces[i].spots);
		if (shot_is_hazy(tile->shot))
			tile->share.packets[i] *= lamp_clarity(tile->shot, beacon,
			                                       &tile->surfaces[i].spots, &arrival);
		shade_lamp(&tile->sums[i].color, &tile->surfaces[i], beacon, &arrival,
		           &tile->share.packets[i]);
	}
}
