/* Painting tiles as each facet would look from straight ahead. */
#include "facade/atlas.h"
#include "facade/sight.h"

struct painting {
	const struct atlas *atlas;
	const struct site *site;
	const struct lens *lenses;
};

static void
paint_run(const struct painting *job, size_t number, int y)
{
	const struct facet *facet = &job->site->facets.items[number];
	const struct tile *tile = &job->atlas->tiles[number];
	const double texel = 1 / tile->density;
	const struct lanes3 start = lanes3_of_vector(
				    vec3_step(facet->corner, facet->up,
	                                      (tile->top + ATLAS_GUTTER - y - 0.5) * texel)),
			    across = lanes3_of_vector(vec3_scale(facet->across, texel));
	struct spots spots = {.facet = lanes_of_int((int32_t)number),
	                      .normal = lanes3_of_vector(facet->normal),
	                      .way = lanes3_of_vector(vec3_negate(facet->normal)),
	                      .area = lanes_of((float)(texel * texel))};

	for (int x = 0; x < tile->width; x += LANES) {
		spots.point = lanes3_step(start, across, lanes_centres(x - ATLAS_GUTTER));
		const struct blend blend = site_blend(job->site, job->lenses, &spots, true);
		const floats channels[] = {blend.color.x, blend.color.y, blend.color.z,
		                           blend.trust};

		for (int c = 0; c < 4; c++)
			memcpy(plane_row(&job->atlas->planes[c], y) + tile->left + x, &channels[c],
			       sizeof(float) * (size_t)lesser_int(tile->width - x, LANES));
	}
}

static void
paint_band(const void *context, int top, int bottom)
{
	const struct painting *job = context;

	for (size_t i = 0; i < job->site->facets.count; i++) {
		const struct tile *tile = &job->atlas->tiles[i];

		for (int y = greater_int(top, tile->top);
		     y < bottom && y < tile->top + tile->height; y++)
			paint_run(job, i, y);
	}
}

bool
SIMD(atlas_paint)(const struct atlas *atlas, const struct site *site, struct error *err)
{
	struct lens *lenses = site_lenses(site, err);

	if (lenses)
		each_band(site->threads, atlas->planes->height, paint_band,
		          &(struct painting){atlas, site, lenses});
	free(lenses);
	return !error_failed(err);
}
