/* Seams that go round whatever has moved: the cheapest path down each overlap (Davis 1998). */
#include <string.h>

#include "panorama/mosaic.h"
#include "plane/filter.h"

#define FEATHER 3.0f /* cells across a seam */

/* A layer gets no strip of its own if the last is nearer than this share of its width. */
#define LEAST_STRIP 0.2

/* Two neighbours, and the columns between their middles. */
struct seam {
	const struct mosaic_layer *layers[2];
	int firsts[2]; /* where the columns start in each, by its own count */
	int width;
	struct plane costs, totals;
};

static const struct mosaic_cell *
cell_of(const struct seam *seam, int side, int x, int y)
{
	static const struct mosaic_cell outside;
	const int column = seam->firsts[side] + x;

	return column >= 0 && column < seam->layers[side]->width
	               ? mosaic_row(seam->layers[side], y) + column
	               : &outside;
}

static float
cost_at(const struct seam *seam, int x, int y)
{
	const struct mosaic_cell *a = cell_of(seam, 0, x, y), *b = cell_of(seam, 1, x, y);
	const float both = lesser(a->cover, b->cover);
	float difference = 0, level = 1.5f;

	for (int i = 0; i < 3; i++) {
		difference += fabsf(a->color[i] + a->offset[i] - b->color[i] - b->offset[i]);
		level += fabsf(a->color[i] + b->color[i]) / 2;
	}
	return both * difference / level + 0.1f * fabsf(a->cover - b->cover) +
	       0.005f * fabsf(a->tent - b->tent);
}

static int
cheapest(const float *row, int from, int to, int width)
{
	int best = (from + to) / 2;

	for (int x = greater_int(from, 0); x <= to && x < width; x++)
		if (row[x] < row[best])
			best = x;
	return best;
}

/* The costs are blurred, so that the seam keeps its feather clear of what it avoids. */
static bool
total_costs(struct seam *seam, int rows, struct error *err)
{
	if (!planes_resize(&seam->costs, 1, seam->width, rows, err))
		return false;
	for (int y = 0; y < rows; y++)
		for (int x = 0; x < seam->width; x++)
			plane_row(&seam->costs, y)[x] = cost_at(seam, x, y);
	plane_pad(&seam->costs);
	if (!plane_blur(&seam->totals, &seam->costs, FEATHER / 2, 1, err))
		return false;
	for (int y = 1; y < rows; y++) {
		const float *above = plane_row(&seam->totals, y - 1);

		for (int x = 0; x < seam->width; x++)
			plane_row(&seam->totals, y)[x] +=
				above[cheapest(above, x - 2, x + 2, seam->width)];
	}
	return true;
}

/* Takes from a layer's share all that is beyond a column: to its right, or with -1 its left. */
static void
trim_row(const struct mosaic_layer *layer, int y, int column, int side)
{
	struct mosaic_cell *row = mosaic_row(layer, y);

	for (int x = 0; x < layer->width; x++)
		row[x].share *= clampf(0.5f - (float)(side * (x - column)) / FEATHER, 0, 1);
}

/* `lap` is the columns to add to the second's, where the circle closes. */
static bool
cut_between(const struct mosaic *mosaic, const struct mosaic_layer *a, const struct mosaic_layer *b,
            int lap, struct error *err)
{
	const int first = (int)a->middle;
	struct seam seam = {.layers = {a, b},
	                    .firsts = {first - a->left, first - b->left - lap},
	                    .width = (int)b->middle + lap - first + 1};
	const bool is_done = total_costs(&seam, mosaic->rows, err);

	for (int y = mosaic->rows - 1, x = seam.width / 2; is_done && y >= 0; y--) {
		const int reach = y == mosaic->rows - 1 ? seam.width : 2;

		x = cheapest(plane_row(&seam.totals, y), x - reach, x + reach, seam.width);
		trim_row(a, y, seam.firsts[0] + x, 1);
		trim_row(b, y, seam.firsts[1] + x, -1);
	}
	planes_free(&seam.costs, 1);
	planes_free(&seam.totals, 1);
	return is_done;
}

static bool
earns_strip(const struct mosaic_layer *layer, const struct mosaic_layer *last,
            const struct mosaic_layer *end)
{
	return !last || layer + 1 == end ||
	       layer->middle - last->middle > LEAST_STRIP * layer->width ||
	       layer[1].middle - last->middle > 3 * LEAST_STRIP * layer->width;
}

static bool
cut_strips(const struct mosaic *mosaic, struct error *err)
{
	const struct mosaic_layer *first = mosaic->layers.items,
				  *end = first + mosaic->layers.count, *last = NULL;

	for (const struct mosaic_layer *layer = first; layer < end; layer++) {
		if (!earns_strip(layer, last, end))
			continue;
		for (ptrdiff_t i = 0; i < (ptrdiff_t)layer->width * mosaic->rows; i++)
			layer->cells[i].share = layer->cells[i].cover;
		if (last && !cut_between(mosaic, last, layer, 0, err))
			return false;
		last = layer;
	}
	return !vista_wraps(&mosaic->vista) || !last || last == first ||
	       cut_between(mosaic, last, first, mosaic->columns, err);
}

struct claims {
	float shares, covers;
};

static float
claim_of(const struct mosaic_cell *cell)
{
	return cell->cover * cell->cover * (cell->tent + 0.01f);
}

/* Where a strip's owner does not reach, as along a ragged top, any layer that does fills in. */
static void
fill_row(const struct mosaic *mosaic, int y, struct claims *claims)
{
	for (int pass = 0; pass < 2; pass++)
		for (size_t i = 0; i < mosaic->layers.count; i++) {
			const struct mosaic_layer *layer = &mosaic->layers.items[i];

			for (int x = 0; x < layer->width; x++) {
				struct mosaic_cell *cell = mosaic_row(layer, y) + x;
				struct claims *all =
					&claims[mosaic_column(mosaic, layer->left + x) + 1];

				if (pass == 0)
					*all = (struct claims){all->shares + cell->share,
					                       all->covers + claim_of(cell)};
				else if (all->shares < 0.999f && cell->cover > 0)
					cell->share +=
						(1 - all->shares) * claim_of(cell) / all->covers;
			}
		}
}

bool
mosaic_cut(struct mosaic *mosaic, struct error *err)
{
	const size_t count =
		(size_t)mosaic->columns + 1; /* the first is for what is off the grid */
	struct claims *claims = memory_new(count, sizeof *claims, err);
	const bool is_done = claims && cut_strips(mosaic, err);

	for (int y = 0; is_done && y < mosaic->rows; y++) {
		memset(claims, 0, count * sizeof *claims);
		fill_row(mosaic, y, claims);
	}
	free(claims);
	return is_done;
}
