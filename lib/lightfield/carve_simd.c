#include "lightfield/carve.h"

#include "math/lanes.h"
#include "math/least.h"

enum { SIDE = LF_RELIEF_BLOCK, MOST_NODES = SIDE * SIDE * 4 / 3 + 1 };

/* Depth matters a little even where there is no pattern, as a lens blurs its outline. */
#define LEAST_WEIGHT 6.0f

/* Beyond this many pixels of error a prediction gets no worse, but depth is still wrong. */
#define TOLERABLE 1.0f

/* One block's wanted levels, and the squared codes that a pixel's error costs: 0 off the view. */
struct block {
	const struct lf_carving *carving;
	lf_facets *facets;
	float levels[SIDE * SIDE + LANES], weights[SIDE * SIDE + LANES];
};

struct choice {
	struct lf_facet facet;
	float cost;
};

static float
contrast(const struct lf_pixel *pixel, ptrdiff_t stride)
{
	int sum = 0;

	for (int i = 0; i < 3; i++) {
		const int across = pixel[1].color[i] - pixel[-1].color[i],
			  down = pixel[stride].color[i] - pixel[-stride].color[i];

		sum += across * across + down * down;
	}
	return (float)sum / 8;
}

static void
load_block(struct block *block, int left, int top)
{
	const struct lf_view *source = block->carving->source;

	memset(block->weights, 0, sizeof block->weights);
	for (int y = 0; y < lesser_int(SIDE, source->height - top); y++)
		for (int x = 0; x < lesser_int(SIDE, source->width - left); x++) {
			block->levels[y * SIDE + x] = lf_level_row(source, top + y)[left + x];
			block->weights[y * SIDE + x] =
				LEAST_WEIGHT +
				contrast(lf_pixel_row(source, top + y) + left + x, source->stride);
		}
}

/* Some pixels of a square, placed from its middle. */
struct run {
	floats x, level, weight;
	float y;
};

static inline struct run
run_of(const struct block *block, struct lf_square square, int x, int y)
{
	const int side = 1 << square.order, at = (square.y % SIDE + y) * SIDE + square.x % SIDE + x;
	const float middle = (float)(side - 1) / 2;

	return (struct run){lanes_to_float(lanes_index() + x) - middle,
	                    lanes_load(block->levels + at),
	                    lanes_keep(lanes_index() < side, lanes_load(block->weights + at)),
	                    (float)y - middle};
}

static float
bits_of(int number)
{
	return number == 0 ? 1 : (float)(3 + 3 * (31 - __builtin_clz((unsigned)abs(number))) / 2.0);
}

static void
consider(struct choice *best, const struct block *block, struct lf_square square,
         struct lf_facet facet)
{
	const struct lf_carving *carving = block->carving;
	const int side = 1 << square.order;
	const float grain = (float)carving->grain;
	const float middle =
		grain *
		(float)(lf_facet_lead(carving->view, square, &facet, carving->grain) + facet.rise);
	const float across = grain * (float)facet.tilt[0] / (float)side,
		    down = grain * (float)facet.tilt[1] / (float)side;
	const float bits =
		2 + bits_of(facet.rise) +
		(across != 0 || down != 0 ? 1 + bits_of(facet.tilt[0]) + bits_of(facet.tilt[1])
	                                  : 0);
	floats sum = {0};

	if (bits * carving->price >= best->cost)
		return;
	for (int y = 0; y < side; y++)
		for (int x = 0; x < side; x += LANES) {
			const struct run run = run_of(block, square, x, y);
			const floats error =
				carving->pixels_a_level *
				lanes_abs(middle + down * run.y + across * run.x - run.level);

			sum += run.weight * error * lanes_min(error, lanes_of(TOLERABLE));
		}
	const float cost = lanes_sum(sum) + bits * carving->price;

	if (cost < best->cost)
		*best = (struct choice){facet, cost};
}

/* Leads the facet to this level from whichever neighbour is closer. */
static struct lf_facet
aim(const struct lf_carving *carving, struct lf_square square, struct lf_facet facet, float level)
{
	const int height = (int)(clampf(level, 0, LF_LEVELS) / (float)carving->grain + 0.5f);
	struct lf_facet other = facet;

	other.follows_above = true;
	facet.rise = height - lf_facet_lead(carving->view, square, &facet, carving->grain);
	other.rise = height - lf_facet_lead(carving->view, square, &other, carving->grain);
	return abs(other.rise) < abs(facet.rise) ? other : facet;
}

/* The weighted means over a square, for least squares. */
struct moments {
	float x, y, level, xx, xy, yy, x_level, y_level;
};

static struct moments
moments_of(const struct block *block, struct lf_square square)
{
	floats sums[9] = {0};

	for (int y = 0; y < 1 << square.order; y++)
		for (int x = 0; x < 1 << square.order; x += LANES) {
			const struct run run = run_of(block, square, x, y);
			const floats by_x = run.weight * run.x, by_y = run.weight * run.y;
			const floats terms[9] = {
				run.weight,      by_x,         by_y,         run.weight * run.level,
				by_x * run.x,    by_x * run.y, by_y * run.y, by_x * run.level,
				by_y * run.level};

#pragma GCC unroll 9
			for (int i = 0; i < 9; i++)
				sums[i] += terms[i];
		}
	const float share = 1 / lanes_sum(sums[0]);
	float means[9];

	for (int i = 1; i < 9; i++)
		means[i] = share * lanes_sum(sums[i]);
	return (struct moments){means[1], means[2], means[3], means[4],
	                        means[5], means[6], means[7], means[8]};
}

static struct lf_facet
tilted_facet(const struct lf_carving *carving, struct lf_square square, const struct moments *m)
{
	const float xx = m->xx - m->x * m->x + 0.05f, yy = m->yy - m->y * m->y + 0.05f,
		    xy = m->xy - m->x * m->y;
	const float by_x = m->x_level - m->x * m->level, by_y = m->y_level - m->y * m->level;
	const float unit = (float)carving->grain / (float)(1 << square.order),
		    scale = 1 / ((xx * yy - xy * xy) * unit);
	const float steepest = (float)LF_LEVELS / (float)carving->grain;
	const float across = rintf(clampf((by_x * yy - by_y * xy) * scale, -steepest, steepest)),
		    down = rintf(clampf((by_y * xx - by_x * xy) * scale, -steepest, steepest));

	return aim(carving, square, (struct lf_facet){.tilt = {(int)across, (int)down}},
	           m->level - unit * (across * m->x + down * m->y));
}

static struct choice
best_facet(const struct block *block, struct lf_square square)
{
	const struct lf_carving *carving = block->carving;
	struct choice best = {.cost = INFINITY};

	consider(&best, block, square, (struct lf_facet){0});
	consider(&best, block, square, (struct lf_facet){.follows_above = true});
	if (best.cost <= 5 * carving->price)
		return best;
	const struct moments moments = moments_of(block, square);

	consider(&best, block, square, aim(carving, square, (struct lf_facet){0}, moments.level));
	if (square.order > 1)
		consider(&best, block, square, tilted_facet(carving, square, &moments));
	return best;
}

/* Adds the square's nodes, paints them for the squares that follow, and returns their cost. */
static float
carve_square(struct block *block, struct lf_square square)
{
	const struct lf_carving *carving = block->carving;
	const struct choice whole = best_facet(block, square);
	lf_facets *facets = block->facets;
	const size_t place = facets->count++;

	if (square.order > 0 && whole.cost > 16 * carving->price) {
		float cost = carving->price;

		facets->items[place] = (struct lf_facet){.is_split = true};
		for (int i = 0; i < 4 && cost < whole.cost; i++)
			if (lf_square_is_inside(carving->view, lf_quarter(square, i)))
				cost += carve_square(block, lf_quarter(square, i));
		if (cost < whole.cost)
			return cost;
	}
	facets->items[place] = whole.facet;
	facets->count = place + 1;
	lf_facet_paint(carving->view, square, &whole.facet, carving->grain);
	return whole.cost;
}

bool
SIMD(lf_carve)(const struct lf_carving *carving, lf_facets *facets, struct error *err)
{
	struct block block = {.carving = carving, .facets = facets};

	facets->count = 0;
	for (int y = 0; y < carving->view->height; y += SIDE)
		for (int x = 0; x < carving->view->width; x += SIDE) {
			if (!list_reserve(facets, facets->count + MOST_NODES, err))
				return false;
			load_block(&block, x, y);
			carve_square(&block, (struct lf_square){x, y, LF_RELIEF_ORDER});
		}
	return true;
}
