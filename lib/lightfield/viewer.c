#include "lightfield/viewer.h"

#include <string.h>

#include "base/parallel.h"

bool
lf_viewer_open(struct lf_viewer *viewer, const struct lf_file *file, double memory, int threads,
               struct error *err)
{
	const size_t count = (size_t)lf_view_count(&file->layout);

	viewer->cache = (struct lf_cache){.file = file, .threads = threads};
	viewer->level = simd_level();
	viewer->sight.layout = &file->layout;
	for (int i = 0; i < file->layout.slab_count; i++)
		viewer->sight.charts[i] = lf_chart_make(&file->layout, i);
	viewer->is_needed = memory_new(count, sizeof *viewer->is_needed, err);
	viewer->batch = memory_new(count, sizeof *viewer->batch, err);
	return !error_failed(err) && lf_cache_open(&viewer->cache, memory, err);
}

/* Some of a tile's work: one sample in one slab. */
struct errand {
	const struct lf_sample *sample;
	const int *corner;
	int slab;
	unsigned slabs;
	const struct lf_reach *reach;
	struct lf_light *light;
};

typedef void errand_task(struct lf_viewer *viewer, const struct errand *errand);

static void
each_errand(struct lf_viewer *viewer, const int corner[2], struct lf_light *light,
            errand_task *task)
{
	struct lf_reach reaches[LF_MOST_SLABS];

	for (int i = 0; i < viewer->sample_count; i++) {
		const struct lf_sample *sample = &viewer->samples[i];

		if (viewer->is_shared) {
			task(viewer,
			     &(struct errand){sample, corner, 0, 1, &viewer->shared[i], light});
			continue;
		}
		const unsigned slabs = lf_sight_reach(&viewer->sight, sample, corner, reaches);

		for (int slab = 0; slab < viewer->sight.layout->slab_count; slab++)
			if (reaches[slab].low[0] <= reaches[slab].high[0])
				task(viewer, &(struct errand){sample, corner, slab, slabs,
				                              &reaches[slab], light});
	}
}

static void
mark_views(struct lf_viewer *viewer, const struct errand *errand)
{
	const struct lf_reach *reach = errand->reach;

	for (int row = reach->low[1]; row <= reach->high[1]; row++)
		for (int column = reach->low[0]; column <= reach->high[0]; column++) {
			const int view = lf_view_at(viewer->sight.layout,
			                            (struct lf_spot){errand->slab, column, row});

			if (!viewer->is_needed[view])
				viewer->is_needed[view] = true;
		}
}

static void
plan_row(void *context, size_t row, int worker)
{
	struct lf_viewer *viewer = context;

	(void)worker;
	for (int column = 0; column < viewer->tile_columns; column++)
		each_errand(viewer,
		            (const int[]){column * LF_TILE_WIDTH, (int)row * LF_TILE_HEIGHT}, NULL,
		            mark_views);
}

/* Marks the views that the picture needs. */
static void
plan(struct lf_viewer *viewer)
{
	viewer->is_shared = true;
	for (int i = 0; i < viewer->sample_count && viewer->is_shared; i++)
		viewer->is_shared = lf_sight_shares_reach(&viewer->sight, &viewer->samples[i],
		                                          &viewer->shared[i]);
	if (viewer->is_shared)
		each_errand(viewer, (const int[]){0, 0}, NULL, mark_views);
	else
		parallel_for(viewer->cache.threads, (size_t)viewer->tile_rows, plan_row, viewer);
}

static void
gather_views(struct lf_viewer *viewer, const struct errand *errand)
{
	const struct lf_sight *sight = &viewer->sight;
	const struct lf_reach *reach = errand->reach;
	struct lf_rays rays;
	bool is_cast = false;

	for (int row = reach->low[1]; row <= reach->high[1]; row++)
		for (int column = reach->low[0]; column <= reach->high[0]; column++) {
			const struct lf_spot spot = {errand->slab, column, row};
			const int view = lf_view_at(sight->layout, spot);

			if (view < viewer->batch[0] ||
			    view > viewer->batch[viewer->batch_count - 1])
				continue;
			if (!is_cast)
				SIMD_AT(viewer->level, lf_rays_cast)
			(&rays, sight, errand->sample, errand->corner, errand->slab, errand->slabs,
			 reach);
			is_cast = true;
			SIMD_AT(viewer->level, lf_rays_gather)
			(errand->light, &rays, &sight->charts[errand->slab],
			 &viewer->cache.holdings[view].view, spot);
		}
}

static void
develop(struct lf_viewer *viewer, const int corner[2], const struct lf_light *light)
{
	const int width = lesser_int(LF_TILE_WIDTH, viewer->picture.width - corner[0]);
	uint8_t rgb[3 * LF_TILE + 4];

	SIMD_AT(viewer->level, lf_light_develop)(rgb, light, viewer->sight.layout->background);
	for (int y = 0; y < lesser_int(LF_TILE_HEIGHT, viewer->picture.height - corner[1]); y++) {
		uint8_t *to = (uint8_t *)image_row(&viewer->picture, corner[1] + y) +
		              (size_t)3 * corner[0];
		const uint8_t *from = rgb + (size_t)3 * LF_TILE_WIDTH * y;

		/* A copy of a known size is a few moves. */
		if (width == LF_TILE_WIDTH)
			memcpy(to, from, (size_t)3 * LF_TILE_WIDTH);
		else
			memcpy(to, from, (size_t)3 * width);
	}
}

static void
draw_row(void *context, size_t row, int worker)
{
	struct lf_viewer *viewer = context;
	_Alignas(64) struct lf_light own;

	(void)worker;
	for (int column = 0; column < viewer->tile_columns; column++) {
		const int corner[2] = {column * LF_TILE_WIDTH, (int)row * LF_TILE_HEIGHT};
		struct lf_light *light =
			viewer->is_first && viewer->is_last
				? &own
				: viewer->light.items + row * viewer->tile_columns + column;

		if (viewer->is_first)
			memset(light, 0, sizeof own);
		if (viewer->batch_count > 0)
			each_errand(viewer, corner, light, gather_views);
		if (viewer->is_last)
			develop(viewer, corner, light);
	}
}

/* Takes as many needed views as the cache has room for, and returns the next after them. */
static int
choose_batch(struct lf_viewer *viewer, int view)
{
	lf_cache_begin(&viewer->cache);
	viewer->batch_count = 0;
	for (; view < lf_view_count(viewer->sight.layout); view++) {
		if (!viewer->is_needed[view])
			continue;
		if (!lf_cache_want(&viewer->cache, view))
			break;
		viewer->batch[viewer->batch_count++] = view;
		viewer->is_needed[view] = false;
	}
	return view;
}

bool
lf_viewer_draw(struct lf_viewer *viewer, const struct projector *eye, const struct lf_lens *lens,
               struct error *err)
{
	const int count = lf_view_count(viewer->sight.layout), threads = viewer->cache.threads;

	if (!image_resize(&viewer->picture, eye->width, eye->height, 3, SAMPLE_U8, err))
		return false;
	viewer->sample_count = lf_sight_aim(&viewer->sight, viewer->samples, eye, lens);
	viewer->tile_columns = (eye->width + LF_TILE_WIDTH - 1) / LF_TILE_WIDTH;
	viewer->tile_rows = (eye->height + LF_TILE_HEIGHT - 1) / LF_TILE_HEIGHT;
	plan(viewer);
	for (int next = 0; next < count;) {
		viewer->is_first = next == 0;
		next = choose_batch(viewer, next);
		viewer->is_last = next == count;
		if ((!viewer->is_last &&
		     !list_reserve(&viewer->light, (size_t)viewer->tile_columns * viewer->tile_rows,
		                   err)) ||
		    !lf_cache_fetch(&viewer->cache, viewer->batch, viewer->batch_count,
		                    viewer->sight.lens_gap > 0 || viewer->sight.pixel_gap > 0, err))
			return false;
		parallel_for(threads, (size_t)viewer->tile_rows, draw_row, viewer);
	}
	return true;
}

bool
lf_viewer_probe(struct lf_viewer *viewer, const struct projector *eye, double x, double y,
                double *inverse_depth, struct error *err)
{
	const struct lf_layout *layout = viewer->sight.layout;
	const struct lf_sample sample = {.within = {x, y}};
	const struct lf_reach all = {{0, 0}, {layout->columns - 1, layout->rows - 1}};
	struct lf_sight sight = {.layout = layout, .eye = *eye, .is_dithered = true};
	struct lf_rays rays;

	memcpy(sight.charts, viewer->sight.charts, sizeof sight.charts);

	const struct sightline world = lf_sight_line(&sight, &sample, 0.5, 0.5);
	const int slab = lf_sight_slab(&sight, world.step);
	const struct lf_chart *chart = &sight.charts[slab];

	SIMD_AT(viewer->level, lf_rays_cast)
	(&rays, &sight, &sample, (const int[]){0, 0}, slab, 0, &all);

	const struct lf_spot spot = {slab, (int)rays.grid[0][0], (int)rays.grid[1][0]};
	const int view = lf_view_at(layout, spot);

	lf_cache_begin(&viewer->cache);
	lf_cache_want(&viewer->cache, view);
	if (!lf_cache_fetch(&viewer->cache, &view, 1, false, err))
		return false;
	const double found =
		chart->far +
		chart->range * SIMD_AT(viewer->level, lf_rays_probe)(
				       &rays, chart, &viewer->cache.holdings[view].view, spot);
	const struct sightline line = lf_chart_line(chart, world);

	*inverse_depth = fmax(found * line.step.z, 0) / fmax(1 - found * line.origin.z, 1e-3);
	return true;
}

void
lf_viewer_close(struct lf_viewer *viewer)
{
	lf_cache_close(&viewer->cache);
	free((void *)viewer->is_needed);
	free(viewer->batch);
	list_free(&viewer->light);
	image_free(&viewer->picture);
}
