/*
 * Soft shadows. Each pixel sends one scout to the lamp, and any 4x4 of them cover its disc. Where
 * all the scouts near a pixel agree, it is in full light or full shadow; only the rest get more.
 */
#include "direct/tile.h"

enum { SCOUT_RANGE = TILE_MARGIN };

/* A share of a lamp too small to be worth following. */
#define FAINT 0.01f

/* For each row, the pixels whose scouts got through, and those whose scouts were stopped. */
struct reports {
	uint64_t lit[TILE_SIDE], dark[TILE_SIDE];
};

static void
send_scouts(struct tile *tile, const struct lamp *lamp, struct reports *reports)
{
	floats u[4], v[4];

	for (int row = 0; row < 4; row++)
		for (int lane = 0; lane < LANES; lane++) {
			u[row][lane] = tile->direct->patterns.scouts[row][lane % 4][0];
			v[row][lane] = tile->direct->patterns.scouts[row][lane % 4][1];
		}
	for (int i = 0; i < tile->rows * TILE_ROW_PACKETS; i++) {
		const struct spots *spots = &tile->surfaces[i].spots;
		const int y = i / TILE_ROW_PACKETS;
		struct arrival arrival;

		lamp_arrival(&arrival, lamp, spots);
		const ints facing = arrival.strength > 0;
		const ints lit = lanes_any(facing)
		                         ? lamp_reaches(tile->shot, lamp, &arrival, &spots->origin,
		                                        &u[y % 4], &v[y % 4])
		                         : facing;
		reports->lit[y] |= tile_row_bits(lit, i);
		reports->dark[y] |= tile_row_bits(facing & ~lit, i);
		tile->share.packets[i] = lanes_keep(lit, lanes_of(1));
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

/* A step across the pixel, cut short where the surface is seen so flatly that it may end. */
static struct lanes3
within_reason(struct lanes3 step, struct lanes3 other)
{
	const floats length = lanes3_largest(step);

	return lanes3_scale(step, lanes_min(6 * lanes3_largest(other) / length, lanes_of(1)));
}

/* The rays also start from all over the pixel, which smooths the edge of a hard shadow. */
static floats
measure_share(const struct direct *direct, const struct lamp *lamp, const struct spots *spots)
{
	const struct shot *shot = direct->shot;
	const int grade = pattern_grade(lamp->softness);
	const int count = PATTERN_FEWEST << grade;
	const float blur = shot->pass.total > 0 ? 0 : 1;
	const struct lanes3 across = within_reason(spots->across, spots->down),
			    down = within_reason(spots->down, spots->across);
	struct arrival arrival;
	ints through = {0};

	lamp_arrival(&arrival, lamp, spots);
	for (int i = 0; i < count; i++) {
		const struct pattern_ray *ray = &direct->patterns.penumbra[grade][i];
		const floats u = lanes_of(ray->light[0]), v = lanes_of(ray->light[1]);
		const struct lanes3 origin = lanes3_step(
			lanes3_step(spots->origin, across, lanes_of(ray->pixel[0] * blur)), down,
			lanes_of(ray->pixel[1] * blur));

		through -= lamp_reaches(shot, lamp, &arrival, &origin, &u, &v);
	}
	return lanes_to_float(through) / (float)count;
}

/* Measures the wanted pixels, and marks in `partial` those that are clearly in a penumbra. */
static void
measure(struct tile *tile, const struct lamp *lamp, const uint64_t wanted[TILE_SIDE],
        uint64_t partial[TILE_SIDE])
{
	tile_enqueue(tile, wanted);
	for (int first = 0; first < tile->queue.count; first += LANES) {
		struct spots spots;

		tile_gather(tile, first, &spots);
		const floats share = measure_share(tile->direct, lamp, &spots);
		tile_scatter(tile, first, &share, &tile->share);
		for (unsigned bits =
		             lanes_bits(spots.active & (share > FAINT) & (share < 1 - FAINT));
		     bits; bits &= bits - 1) {
			const int pixel = tile->queue.pixels[first + __builtin_ctz(bits)];

			partial[pixel / TILE_SIDE] |= UINT64_C(1) << pixel % TILE_SIDE;
		}
	}
}

/* Scouts can all miss a thin shadow or a chink of light, so a penumbra is followed to its end. */
static void
refine_penumbras(struct tile *tile, const struct lamp *lamp, const struct reports *reports)
{
	const int range = lamp->radius > 0 ? SCOUT_RANGE : 1;
	uint64_t unmeasured[TILE_SIDE] = {0}, doubtful[TILE_SIDE] = {0}, any = 0;

	for (int y = TILE_MARGIN; y < tile->bottom; y++) {
		unmeasured[y] = (reports->lit[y] | reports->dark[y]) & tile_own_bits(tile, y) &
		                ~tile->edges[y];
		doubtful[y] = spread(reports->lit, y, range) & spread(reports->dark, y, range) &
		              unmeasured[y];
		any |= doubtful[y];
	}
	while (any) {
		uint64_t partial[TILE_SIDE] = {0};

		measure(tile, lamp, doubtful, partial);
		any = 0;
		for (int y = TILE_MARGIN; y < tile->bottom; y++) {
			unmeasured[y] &= ~doubtful[y];
			doubtful[y] = spread(partial, y, 1) & unmeasured[y];
			any |= doubtful[y];
		}
	}
}

void
tile_add_lamp(struct tile *tile, const struct lamp *lamp)
{
	struct reports reports = {0};

	send_scouts(tile, lamp, &reports);
	if (lamp->radius > 0 || tile->shot->pass.total == 0)
		refine_penumbras(tile, lamp, &reports);
	for (int i = TILE_MARGIN * TILE_ROW_PACKETS; i < tile->bottom * TILE_ROW_PACKETS; i++) {
		struct arrival arrival;

		if (!lanes_any(tile->share.packets[i] > 0))
			continue;
		lamp_arrival(&arrival, lamp, &tile->surfaces[i].spots);
		shade_lamp(&tile->colors[i], &tile->surfaces[i], lamp, &arrival,
		           &tile->share.packets[i]);
	}
}
