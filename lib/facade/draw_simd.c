#include "facade/backing.h"
#include "facade/sight.h"

/* Where a pixel on an edge is sampled, from its centre: a grid that is turned a little. */
static const float offsets[][2] = {
	{-0.375f, -0.125f}, {0.125f, -0.375f}, {0.375f, 0.125f}, {-0.125f, 0.375f}};

struct drawing {
	const struct site *site;
	const struct backing *backing;
	struct lens lens;
	const struct lens *lenses;
	const struct plane *colors;
	const struct plane *facets; /* the number of the one at each centre */
};

static struct lanes3
backing_of(const struct drawing *job, const struct spots *spots)
{
	const struct backing *backing = job->backing;
	const floats sine = lanes3_dot(spots->way, lanes3_of_vector(job->site->up)),
		     place = lanes_clamp((lanes_flip(lanes_sqrt(lanes_abs(sine)), sine) + 1) *
	                                         (BACKING_BANDS / 2.0f),
	                                 0, BACKING_BANDS - 0.01f);
	const ints band = lanes_to_int(place), is_solid = spots->facet != RAY_NOTHING;
	floats x = {0}, y = {0}, channels[3];

	if (backing->is_marked)
		return lanes3_of_vector(vec3(1, 0, 1));
	for (int i = 0; i < LANES; i++) {
		double at[2] = {0};

		if (is_solid[i])
			atlas_place(&backing->atlas, job->site, (size_t)spots->facet[i],
			            vec3(spots->point.x[i], spots->point.y[i], spots->point.z[i]),
			            at);
		x[i] = (float)at[0];
		y[i] = (float)at[1];
	}
	const struct taps taps = plane_taps(backing->atlas.planes, x, y);

	for (int c = 0; c < 3; c++)
		channels[c] = lanes_select(is_solid, plane_gather(&backing->atlas.planes[c], &taps),
		                           lanes_mix(lanes_gather(backing->bands[c], band),
		                                     lanes_gather(backing->bands[c], band + 1),
		                                     place - lanes_to_float(band)));
	return (struct lanes3){channels[0], channels[1], channels[2]};
}

static struct lanes3
shade(const struct drawing *job, floats x, float y, ints *facet)
{
	struct spots spots;

	site_cast(job->site, &job->lens, x, y, &spots);
	const struct blend blend = site_blend(job->site, job->lenses, &spots, false);

	*facet = spots.facet;
	return lanes_any(blend.trust < 1)
	               ? lanes3_mix(blend.color, backing_of(job, &spots), 1 - blend.trust)
	               : blend.color;
}

static void
draw_row(const void *context, int y)
{
	const struct drawing *job = context;

	for (int x = 0; x < job->colors->width; x += LANES) {
		ints facet;

		planes_store3(job->colors, x, y,
		              shade(job, lanes_centres(x), (float)y + 0.5f, &facet));
		plane_store(job->facets, x, y, lanes_to_float(facet));
	}
}

static void
smooth_row(const void *context, int y)
{
	const struct drawing *job = context;

	for (int x = 0; x < job->colors->width; x += LANES) {
		const floats own = plane_load(job->facets, x, y);
		const ints is_edge = (own != plane_load(job->facets, x - 1, y)) |
		                     (own != plane_load(job->facets, x + 1, y)) |
		                     (own != plane_load(job->facets, x, y - 1)) |
		                     (own != plane_load(job->facets, x, y + 1));
		struct lanes3 color = {0};
		ints facet;

		if (!lanes_any(is_edge))
			continue;
		for (size_t i = 0; i < COUNT_OF(offsets); i++)
			color = lanes3_step(color,
			                    shade(job, lanes_centres(x) + offsets[i][0],
			                          (float)y + 0.5f + offsets[i][1], &facet),
			                    lanes_of(1.0f / (float)(int)COUNT_OF(offsets)));
		planes_store3(job->colors, x, y,
		              lanes3_select(is_edge, color, planes_load3(job->colors, x, y)));
	}
}

bool
SIMD(site_draw)(const struct site *site, const struct backing *backing,
                const struct projector *projector, const struct plane *colors, struct error *err)
{
	struct lens *lenses = site_lenses(site, err);
	struct plane facets = {0};
	const struct drawing job = {site, backing, lens_of(projector), lenses, colors, &facets};

	if (lenses && planes_resize(&facets, 1, colors->width, colors->height, err)) {
		each_row(site->threads, colors->height, draw_row, &job);
		plane_pad(&facets);
		each_row(site->threads, colors->height, smooth_row, &job);
	}
	planes_free(&facets, 1);
	free(lenses);
	return !error_failed(err);
}
