#include <math.h>
#include <unistd.h>

#include "base/words.h"
#include "filter/filter.h"
#include "filter/paper.h"
#include "filter/shade.h"
#include "math/noise.h"

/* A darker tile counts as this light, or its few bright specks would burn holes. */
#define DARKEST_MEAN 0.25

struct texture {
	struct filter_params params;
	int kind;                  /* an enum paper_kind, or -1 for the tile */
	struct plane tile, relief; /* as shares of the mean tone, about 0 */
	struct layers layers;
};

static float
luma_at(const struct layers *layers, int x, int y)
{
	return LUMA_OF(plane_row(layers_color(layers, 0), y)[x],
	               plane_row(layers_color(layers, 1), y)[x],
	               plane_row(layers_color(layers, 2), y)[x]);
}

static void
level_tile(const struct plane *tile, const struct layers *layers)
{
	double sum = 0, weight = 0;

	for (int y = 0; y < tile->height; y++)
		for (int x = 0; x < tile->width; x++) {
			sum += layers_opacity(layers, x, y) * luma_at(layers, x, y);
			weight += layers_opacity(layers, x, y);
		}
	const double mean = weight > 0 ? sum / weight : 0, unit = fmax(mean, DARKEST_MEAN);

	for (int y = 0; y < tile->height; y++)
		for (int x = 0; x < tile->width; x++)
			plane_row(tile, y)[x] = (float)((luma_at(layers, x, y) - mean) / unit) *
			                        layers_opacity(layers, x, y);
}

static bool
load_tile(struct texture *texture, const char *path, struct error *err)
{
	struct image image = {0};

	if (access(path, F_OK) != 0)
		return error_set(err,
		                 "--paper wants paper, canvas, linen or a picture, and there is no "
		                 "file \"%.200s\"",
		                 path);
	const bool is_loaded =
		image_load(&image, path, err) &&
		layers_load(&texture->layers, &image, true, texture->params.threads, err) &&
		planes_resize(&texture->tile, 1, image.width, image.height, err);

	if (is_loaded)
		level_tile(&texture->tile, &texture->layers);
	image_free(&image);
	return is_loaded;
}

/* Bilinear, with the tile repeated. The place is not negative. */
static float
tile_sample(const struct plane *tile, double x, double y)
{
	x += tile->width - 0.5;
	y += tile->height - 0.5;
	const int left = (int)x % tile->width, right = (left + 1) % tile->width;
	const float *upper = plane_row(tile, (int)y % tile->height),
		    *lower = plane_row(tile, ((int)y + 1) % tile->height);
	const float across = (float)(x - (int)x), down = (float)(y - (int)y);

	return (upper[left] + (upper[right] - upper[left]) * across) * (1 - down) +
	       (lower[left] + (lower[right] - lower[left]) * across) * down;
}

static void
tile_row(const void *context, int y)
{
	const struct texture *texture = context;
	const double scale = texture->params.scale;
	const int side = (int)ceil(1 / scale);

	for (int x = 0; x < texture->relief.width; x++) {
		float sum = 0;

		for (int row = 0; row < side; row++)
			for (int column = 0; column < side; column++)
				sum += tile_sample(&texture->tile,
				                   (x + (column + 0.5) / side) / scale,
				                   (y + (row + 0.5) / side) / scale);
		plane_row(&texture->relief, y)[x] = sum / (float)(side * side);
	}
}

/* One sheet serves every frame of its size. */
static bool
fit_relief(struct texture *texture, int width, int height, struct error *err)
{
	const struct filter_params *params = &texture->params;

	if (texture->relief.width == width && texture->relief.height == height)
		return true;
	if (!planes_resize(&texture->relief, 1, width, height, err))
		return false;
	if (texture->kind < 0)
		each_row(params->threads, height, tile_row, texture);
	else
		paper_draw(&texture->relief, (enum paper_kind)texture->kind, (float)params->scale,
		           (uint32_t)noise_seed(params->seed, 0), params->threads);
	return true;
}

static const struct image *
apply(void *context, const struct image *frame, struct error *err)
{
	struct texture *texture = context;

	if (!fit_relief(texture, frame->width, frame->height, err) ||
	    !layers_load(&texture->layers, frame, true, texture->params.threads, err))
		return NULL;
	filter_emboss(&texture->layers, &texture->relief, (float)texture->params.strength);
	return layers_store(&texture->layers, frame, err);
}

static void
release(void *context)
{
	struct texture *texture = context;

	planes_free(&texture->tile, 1);
	planes_free(&texture->relief, 1);
	layers_free(&texture->layers);
	free(texture);
}

bool
filter_texture_open(struct image_filter *filter, const struct filter_params *params,
                    struct error *err)
{
	static const char *const kinds[] = {[PAPER_COLD_PRESS] = "paper",
	                                    [PAPER_CANVAS] = "canvas",
	                                    [PAPER_LINEN] = "linen",
	                                    NULL};
	struct texture *texture = memory_new(1, sizeof *texture, err);

	*filter = (struct image_filter){texture, apply, false, release};
	if (!texture)
		return false;
	texture->params = *params;
	texture->kind = words_find(kinds, params->paper);
	return texture->kind >= 0 || load_tile(texture, params->paper, err);
}
