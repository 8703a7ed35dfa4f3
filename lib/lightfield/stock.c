#include "lightfield/stock.h"

#include <string.h>

#include "image/convert.h"
#include "image/reader.h"
#include "image/tag_camera.h"
#include "math/least.h"

struct intake {
	struct lf_stock *stock;
	struct lf_layout *layout;
	struct converter converter;
	struct lf_view view;
	float *depths;
	double rim[4]; /* the sums of the colours at the views' edges, and how many */
	bool warned_of_alpha, warned_of_depth;
};

static bool
begin(struct intake *intake, const struct image *first, const struct image_tag *tag,
      struct error *err)
{
	struct lf_layout *layout = intake->layout;
	struct lf_stock *stock = intake->stock;
	const size_t pixels = (size_t)first->width * (size_t)first->height;

	if (pixels > LF_MOST_PIXELS)
		return error_set(err, "a view may have up to %d pixels", LF_MOST_PIXELS);
	layout->width = first->width;
	layout->height = first->height;
	layout->is_grey = stock->has_cameras = stock->has_depths = true;
	memcpy(layout->space, tag->space, sizeof layout->space);
	memcpy(layout->curve, tag->curve, sizeof layout->curve);
	intake->depths = memory_new(pixels, sizeof *intake->depths, err);
	return intake->depths && lf_view_create(&intake->view, layout, err) &&
	       lf_shelf_open(&stock->colors, lf_colors_size(&intake->view), err) &&
	       lf_shelf_open(&stock->depths, pixels * sizeof *intake->depths, err);
}

static void
warn_of_losses(struct intake *intake, const struct image *image, struct error *err)
{
	const struct location where = {.file = intake->stock->name};

	if (image_is_transparent(image) && !intake->warned_of_alpha) {
		error_warn(err, where, "a light field has no alpha, so that is dropped");
		intake->warned_of_alpha = true;
	}
	if (intake->layout->is_lossless && image->type != SAMPLE_U8 && !intake->warned_of_depth) {
		error_warn(err, where,
		           "a light field has 8 bits a sample, so views are rounded to that first");
		intake->warned_of_depth = true;
	}
}

/* Returns the mean of green. */
static double
take_colors(struct intake *intake, const struct image *rgb)
{
	uint64_t green = 0;

	for (int y = 0; y < rgb->height; y++) {
		const uint8_t *from = image_row(rgb, y);
		struct lf_pixel *row = lf_pixel_row(&intake->view, y);
		const int step =
			y == 0 || y == rgb->height - 1 ? 1 : greater_int(rgb->width - 1, 1);

		for (int x = 0; x < rgb->width; x++, from += 3) {
			row[x] = (struct lf_pixel){{from[0], from[1], from[2], 255}};
			green += from[1];
		}
		for (int x = 0; x < rgb->width; x += step)
			for (int i = 0; i < 4; i++)
				intake->rim[i] += row[x].color[i];
	}
	lf_view_pad(&intake->view);
	return (double)green / rgb->width / rgb->height;
}

static bool
take_depths(struct intake *intake, const struct image *image, struct lf_exposure *exposure,
            struct error *err)
{
	exposure->far = INFINITY;
	for (size_t i = 0; i < image->geometry.count; i++) {
		intake->depths[i] = clampf(1 / image->geometry.items[i].depth, 0, 1e12f);
		exposure->far = lesser(intake->depths[i], exposure->far);
		exposure->near = greater(intake->depths[i], exposure->near);
	}
	return lf_shelf_put(&intake->stock->depths, (int)intake->stock->views.count, intake->depths,
	                    err);
}

static bool
take_view(struct intake *intake, const struct image *image, struct error *err)
{
	struct lf_stock *stock = intake->stock;
	struct lf_layout *layout = intake->layout;
	const struct image *rgb =
		image_convert(&intake->converter, image, (struct pixel_format){3, SAMPLE_U8}, err);
	struct lf_exposure exposure = {0};

	if (!rgb || (stock->views.count == 0 && !begin(intake, image, &rgb->tag, err)))
		return false;
	if (image->width != layout->width || image->height != layout->height)
		return error_set(err, "this view is %dx%d, but the first is %dx%d", image->width,
		                 image->height, layout->width, layout->height);
	warn_of_losses(intake, image, err);
	layout->is_grey &= !image_has_color(image);
	stock->has_cameras &= image_tag_camera(&image->tag, &exposure.camera, err);
	stock->has_depths &= stock->has_cameras && image->geometry.count > 0;
	exposure.brightness = take_colors(intake, rgb);
	return !error_failed(err) &&
	       (!stock->has_depths || take_depths(intake, image, &exposure, err)) &&
	       lf_shelf_put(&stock->colors, (int)stock->views.count, intake->view.memory, err) &&
	       list_push(&stock->views, exposure, err);
}

static bool
read_views(struct intake *intake, struct image_reader *reader, struct error *err)
{
	struct lf_stock *stock = intake->stock;
	struct lf_layout *layout = intake->layout;
	const int size = lf_grid_size(layout);

	while (image_read(reader, err)) {
		const struct location where = {.file = stock->name = reader->name};
		const int count = (int)stock->views.count;

		if (count == (stock->has_cameras ? LF_MOST_SLABS : 1) * size)
			return error_at(err, where, "this is view %d, but a grid of %dx%d has %d",
			                count + 1, layout->columns, layout->rows, size);
		if (!take_view(intake, &reader->image, err))
			return error_locate(err, where);
	}
	const int count = (int)stock->views.count;

	layout->slab_count = count == size ? 1 : LF_MOST_SLABS;
	return !error_failed(err) && (count == lf_view_count(layout) ||
	                              error_at(err, ((struct location){.file = stock->name}),
	                                       "the views end after %d, but a grid of %dx%d has %d",
	                                       count, layout->columns, layout->rows, size));
}

bool
lf_stock_read(struct lf_stock *stock, struct lf_layout *layout, const char *const *paths,
              int threads, struct error *err)
{
	struct image_reader reader = image_reader_start(
		&(struct image_reader_params){.paths = paths, .drops_profile = true});
	struct intake intake = {.stock = stock, .layout = layout, .converter.threads = threads};

	if (read_views(&intake, &reader, err))
		for (int i = 0; i < 3; i++)
			layout->background[i] =
				(uint8_t)lround(255 * intake.rim[i] / intake.rim[3]);
	free(intake.depths);
	lf_view_free(&intake.view);
	converter_free(&intake.converter);
	image_reader_close(&reader);
	return !error_failed(err);
}

bool
lf_stock_colors(const struct lf_stock *stock, const struct lf_layout *layout, int index,
                struct lf_view *view, struct error *err)
{
	return lf_view_create(view, layout, err) &&
	       lf_shelf_get(&stock->colors, index, view->memory, err);
}

double
lf_stock_gain(const struct lf_stock *stock, const struct lf_layout *layout, int index, int other)
{
	const struct lf_exposure *views = stock->views.items;

	return layout->is_placed ? 1
	                         : (views[other].brightness + 1) / (views[index].brightness + 1);
}

/*
 * A smooth outline tints the pixels just outside it. Left at their own depth, they would hang in
 * the air as its ghost, so a pixel takes the depth of a neighbour that is nearer by over `cliff`.
 */
static float
outline_depth(const float *depths, const struct lf_view *view, int x, int y, float cliff)
{
	const float own = depths[(size_t)y * view->width + x];
	float nearest = own;

	for (int v = greater_int(y - 1, 0); v <= lesser_int(y + 1, view->height - 1); v++)
		for (int u = greater_int(x - 1, 0); u <= lesser_int(x + 1, view->width - 1); u++)
			nearest = greater(depths[(size_t)v * view->width + u], nearest);
	return nearest - own > cliff ? nearest : own;
}

bool
lf_stock_levels(const struct lf_stock *stock, const struct lf_layout *layout, int index,
                const struct lf_view *view, struct error *err)
{
	const struct lf_slab *slab = &layout->slabs[lf_spot_of(layout, index).slab];
	const float far = (float)slab->far, scale = (float)(LF_LEVELS / (slab->near - slab->far));
	const float pixel = (float)((slab->near - slab->far) / lf_slab_span(slab));
	float *depths = memory_new(stock->depths.size, 1, err);

	if (depths && lf_shelf_get(&stock->depths, index, depths, err))
		for (int y = 0; y < view->height; y++)
			for (int x = 0; x < view->width; x++)
				lf_level_row(view, y)[x] = (uint16_t)clampf(
					(outline_depth(depths, view, x, y, pixel) - far) * scale +
						0.5f,
					0, LF_LEVELS - 1);
	free(depths);
	return !error_failed(err);
}

void
lf_stock_free(struct lf_stock *stock)
{
	list_free(&stock->views);
	lf_shelf_close(&stock->colors);
	lf_shelf_close(&stock->depths);
}
