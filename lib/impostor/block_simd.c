/* Laying plates under what a block of the frame already has. */
#include <string.h>

#include "impostor/collage.h"
#include "math/least.h"
#include "plane/colors.h"
#include "shot/sight.h"

/* The share of a pixel that is not worth another plate. */
#define COVERED 0.004f

enum { ROW_PACKETS = BLOCK_WIDTH / LANES, PACKETS = ROW_PACKETS * BLOCK_HEIGHT };

/* Where the pixels fall in a plate, and how much they have to take from it. */
struct places {
	floats x[PACKETS], y[PACKETS], share[PACKETS];
};

static inline struct aim
aim_of(int left, int top, int packet)
{
	const int row = top + packet / ROW_PACKETS;

	return (struct aim){lanes_to_float(lanes_index() + left + packet % ROW_PACKETS * LANES) +
	                            0.5f,
	                    lanes_of((float)row + 0.5f), .active = lanes_of_int(-1)};
}

/* Returns the outline in the plate of what will be read. */
static inline struct outline
find_places(struct places *places, const struct block *block, const struct pasting *pasting,
            int left, int top)
{
	const float(*map)[3] = pasting->map;
	const float rim = PLATE_RIM - 0.001f, right = (float)pasting->plate->projector.width - rim,
		    bottom = (float)pasting->plate->projector.height - rim;
	const struct outline *own = &pasting->outline;
	floats low[2] = {lanes_of(INFINITY), lanes_of(INFINITY)}, high[2] = {-low[0], -low[0]};
	struct outline read = {INFINITY, INFINITY, -INFINITY, -INFINITY, true};

	for (int i = 0; i < PACKETS; i++) {
		const struct aim aim = aim_of(left, top, i);
		const floats clear = lanes_load((const float *)block->clear + (ptrdiff_t)i * LANES),
			     shrink = 1 / (map[2][0] * aim.x + map[2][1] * aim.y + map[2][2]);
		const floats x = (map[0][0] * aim.x + map[0][1] * aim.y + map[0][2]) * shrink,
			     y = (map[1][0] * aim.x + map[1][1] * aim.y + map[1][2]) * shrink;
		const ints takes = (lanes_abs(clear) > COVERED) & (shrink > 0) & (x > rim) &
		                   (x < right) & (y > rim) & (y < bottom) &
		                   (aim.x > (float)own->left) & (aim.x < (float)own->right) &
		                   (aim.y > (float)own->top) & (aim.y < (float)own->bottom);

		places->x[i] = lanes_select(takes, x, lanes_of(PLATE_RIM));
		places->y[i] = lanes_select(takes, y, lanes_of(PLATE_RIM));
		places->share[i] = lanes_keep(takes, clear);
		low[0] = lanes_select(takes, lanes_min(low[0], x), low[0]);
		low[1] = lanes_select(takes, lanes_min(low[1], y), low[1]);
		high[0] = lanes_max(high[0], lanes_keep(takes, x));
		high[1] = lanes_max(high[1], lanes_keep(takes, y));
	}
	for (unsigned bits = lanes_bits(high[0] > 0); bits; bits &= bits - 1) {
		const int lane = __builtin_ctz(bits);

		read.left = lesser(read.left, low[0][lane] - 1.5);
		read.top = lesser(read.top, low[1][lane] - 1.5);
		read.right = greater(read.right, high[0][lane] + 1.5);
		read.bottom = greater(read.bottom, high[1][lane] + 1.5);
	}
	return read;
}

/* Asks for the blank ones. Returns wanted if any is, or else the highest state. */
static enum tile_state
check_tiles(struct plate *plate, struct outline read)
{
	const struct tile_span span = plate_span(plate, read);
	enum tile_state all = TILE_CLEAR;

	for (int row = span.top; row <= span.bottom; row++)
		for (int column = span.left; column <= span.right; column++) {
			atomic_uchar *tile = &plate->tiles[row * plate->columns + column];
			const enum tile_state state = *tile;

			if (state == TILE_BLANK) {
				*tile = TILE_WANTED;
				plate->is_wanted = true;
			}
			all = state <= TILE_WANTED || all == TILE_WANTED ? TILE_WANTED
			      : state > all                              ? state
			                                                 : all;
		}
	return all;
}

/* The share of each pixel in which no scenery comes before a box. */
static __attribute__((noinline)) floats
unveiled(const struct collage *collage, struct bounds box, const struct aim *middle,
         const floats *share)
{
	static const float offsets[][2] = {
		{-0.375f, 0.125f}, {-0.125f, -0.375f}, {0.125f, 0.375f}, {0.375f, -0.125f}};
	const struct shot *shot = collage->scenery;
	float corners[2][3];
	floats seen = {0};

	vec3_store_floats(corners[0], vec3_sub(box.low, collage->eye));
	vec3_store_floats(corners[1], vec3_sub(box.high, collage->eye));
	for (size_t i = 0; i < COUNT_OF(offsets); i++) {
		struct sight sight;

		sight_take(&sight, &shot->view,
		           &(struct aim){middle->x + offsets[i][0], middle->y + offsets[i][1],
		                         .active = *share != 0});
		sight.rays.reach =
			stretch_within((const float(*)[3])corners, sight.rays.direction).from;
		seen += look_passage(&shot->paintwork, &sight.rays, false) / 4;
	}
	return seen;
}

static inline void
shade(struct block *block, int packet, const quartet taken[LANES])
{
	quartet *shades = (quartet *)block->shades;

	for (int i = 0; !block->is_shaded && i < PACKETS * LANES; i++)
		shades[i] = (quartet){1, 1, 1, 1};
	block->is_shaded = true;
	for (int lane = 0; lane < LANES; lane++)
		shades[packet * LANES + lane] *= 1 - taken[lane];
}

static __attribute__((noinline)) void
take_softly(quartet taken[LANES], const struct plate *plate, const floats *x, const floats *y,
            const floats *share)
{
	for (int lane = 0; lane < LANES; lane++) {
		const float across = (*x)[lane] - 0.5f, down = (*y)[lane] - 0.5f,
			    right = across - floorf(across);
		const quartet *upper =
				      plate->pixels + (int)down * plate_stride(plate) + (int)across,
			      *lower = upper + plate_stride(plate);
		const quartet above = upper[0] + (upper[1] - upper[0]) * right,
			      below = lower[0] + (lower[1] - lower[0]) * right;

		taken[lane] = (above + (below - above) * (down - floorf(down))) * (*share)[lane];
	}
}

static inline quartet
tinted(quartet color, quartet tint)
{
	return tint * (0.3f * (color[0] + color[1] + color[2]) + 0.1f * color[3]);
}

/* The filter's overshoot is kept, so that it cancels with that of the plate behind. */
static inline void
paste(struct block *block, const struct collage *collage, const struct pasting *pasting,
      const struct places *places, bool glares, int left, int top)
{
	const struct plate *plate = pasting->plate;

	for (int i = 0; i < PACKETS; i++) {
		quartet *colors = (quartet *)block->colors + (ptrdiff_t)i * LANES, taken[LANES];
		float *clear = (float *)block->clear + (ptrdiff_t)i * LANES;
		floats share = places->share[i], cover;

		if (!lanes_any(share != 0))
			continue;
		if (plate->stock == STOCK_SHADOW) {
			share = lanes_keep(share != 0, lanes_of(1));
		} else if (plate->stock >= STOCK_MOVER) {
			const struct aim aim = aim_of(left, top, i);

			share = lanes_keep(share != 0, share * unveiled(collage, plate->card.box,
			                                                &aim, &places->share[i]));
		}
		memset(taken, 0, sizeof taken);
		if (glares)
			take_softly(taken, plate, &places->x[i], &places->y[i], &share);
		else
			colors_add(taken, plate->pixels, plate_stride(plate), places->x[i],
			           places->y[i], share);
		if (plate->stock == STOCK_SHADOW) {
			shade(block, i, taken);
			continue;
		}
		for (int lane = 0; lane < LANES; lane++) {
			quartet color = taken[lane];

			if (pasting->tint[3] > 0)
				color = tinted(color, pasting->tint);
			if (block->is_shaded)
				color *= ((const quartet *)block->shades)[i * LANES + lane];
			colors[lane] += color;
			cover[lane] = taken[lane][3];
		}
		cover = plate->stock == STOCK_BACKDROP ? share : cover;
		lanes_store(clear, lanes_load(clear) - cover);
		block->reused += plate->born < collage->frame ? lanes_sum(cover) : 0;
	}
}

static inline bool
is_covered(const struct block *block)
{
	ints open = {0};

	for (ptrdiff_t i = 0; i < PACKETS; i++)
		open |= lanes_abs(lanes_load((const float *)block->clear + i * LANES)) > COVERED;
	return !lanes_any(open);
}

void
SIMD(block_paste)(struct block *block, const struct collage *collage, int left, int top)
{
	for (; block->next < block->end && !is_covered(block); block->next++) {
		const struct pasting *pasting =
			&collage->pastings.items[collage->order.items[block->next]];
		struct places places;
		const struct outline read = find_places(&places, block, pasting, left, top);
		const enum tile_state state =
			outline_area(read) > 0 ? check_tiles(pasting->plate, read) : TILE_CLEAR;

		if (state == TILE_WANTED)
			return;
		if (state >= TILE_DRAWN ||
		    (pasting->plate->stock == STOCK_BACKDROP && outline_area(read) > 0))
			paste(block, collage, pasting, &places, state == TILE_GLARING, left, top);
	}
	block->next = block->end;
}
