/*
 * Blending in two bands (after Burt and Adelson 1983). Fine detail changes hands at the seam. What
 * is coarse changes over the whole overlap, because each layer is offset towards the mean of all.
 */
#include "panorama/mosaic.h"
#include "plane/filter.h"

#define COARSE 5.0f /* the deviation of the blur, in cells */

/* A difference of this share is something that has moved, and is not spread. */
#define TOLERANCE 0.13f

/* Of the layers in one cell of the grid. */
struct tally {
	rgba sum; /* colours times weights, and the weights */
	rgba low, high;
};

struct blending {
	const struct mosaic *mosaic;
	struct tally *tallies;
	struct plane differences[4], blurred[4]; /* of one layer, in the same form */
};

static struct tally *
tally_at(const struct blending *job, const struct mosaic_layer *layer, int x, int y)
{
	const int column = mosaic_column(job->mosaic, layer->left + x);

	return column < 0 ? NULL : job->tallies + (ptrdiff_t)y * job->mosaic->columns + column;
}

static void
add_layer(const struct blending *job, const struct mosaic_layer *layer)
{
	for (int y = 0; y < job->mosaic->rows; y++)
		for (int x = 0; x < layer->width; x++) {
			const struct mosaic_cell *cell = mosaic_row(layer, y) + x;
			struct tally *tally = tally_at(job, layer, x, y);

			if (!tally || !(cell->tent > 0))
				continue;
			const bool is_first = tally->sum[3] == 0;

			tally->low = is_first ? cell->color : rgba_lesser(tally->low, cell->color);
			tally->high =
				is_first ? cell->color : rgba_greater(tally->high, cell->color);
			tally->sum += (rgba){cell->color[0], cell->color[1], cell->color[2], 1} *
			              cell->tent;
		}
}

/* Doubt goes by the range, since a walker at a layer's edge shifts the mean by only a little. */
static rgba
difference_of(const struct mosaic_cell *cell, const struct tally *tally)
{
	if (!tally || !(cell->tent > 0))
		return (rgba){0};
	rgba difference = tally->sum / tally->sum[3] - cell->color;
	const rgba range = tally->high - tally->low;
	const float size = (range[0] + range[1] + range[2]) / 2;
	const float level = 1 + fabsf(cell->color[0] + cell->color[1] + cell->color[2]);
	const float off = size / (TOLERANCE * level), trust = greater(1 - off * off, 0.0f);

	difference[3] = 1;
	return difference * (trust * trust);
}

static bool
offset_layer(struct blending *job, const struct mosaic_layer *layer, struct error *err)
{
	const int rows = job->mosaic->rows;

	if (!planes_resize(job->differences, 4, layer->width, rows, err))
		return false;
	for (int y = 0; y < rows; y++)
		for (int x = 0; x < layer->width; x++) {
			const rgba difference =
				difference_of(mosaic_row(layer, y) + x, tally_at(job, layer, x, y));

			for (int i = 0; i < 4; i++)
				plane_row(&job->differences[i], y)[x] = difference[i];
		}
	for (int i = 0; i < 4; i++) {
		plane_pad(&job->differences[i]);
		if (!plane_blur(&job->blurred[i], &job->differences[i], COARSE, 1, err))
			return false;
	}
	for (int y = 0; y < rows; y++)
		for (int x = 0; x < layer->width; x++)
			for (int i = 0; i < 3; i++)
				mosaic_row(layer, y)[x].offset[i] =
					plane_row(&job->blurred[i], y)[x] /
					(plane_row(&job->blurred[3], y)[x] + 0.01f);
	return true;
}

bool
mosaic_blend(struct mosaic *mosaic, struct error *err)
{
	struct blending job = {.mosaic = mosaic,
	                       .tallies = memory_new((size_t)mosaic->columns * (size_t)mosaic->rows,
	                                             sizeof(struct tally), err)};
	bool is_done = job.tallies != NULL;

	for (size_t i = 0; is_done && i < mosaic->layers.count; i++)
		add_layer(&job, &mosaic->layers.items[i]);
	for (size_t i = 0; is_done && i < mosaic->layers.count; i++)
		is_done = offset_layer(&job, &mosaic->layers.items[i], err);
	free(job.tallies);
	planes_free(job.differences, 4);
	planes_free(job.blurred, 4);
	return is_done;
}
