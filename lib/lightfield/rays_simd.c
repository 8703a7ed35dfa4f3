#include "lightfield/gather.h"
#include "math/lanes3.h"
#include "math/least.h"

/* A ray that is flatter than this against the slab is not in it. */
#define FLATTEST 1e-3f

/* In a slab's space. */
struct bundle {
	struct lanes3 origin, step;
};

/* The ray of a tile's first pixel, and what a pixel right and a pixel down add to it. */
struct fan {
	float origin[3][3], step[3][3];
};

static struct fan
fan_of(const struct lf_sight *sight, const struct lf_sample *sample, const struct lf_chart *chart,
       const int corner[2])
{
	struct sightline first = {0};
	struct fan fan;

	for (int i = 0; i < 3; i++) {
		const struct sightline line = lf_chart_line(
			chart, lf_sight_line(sight, sample, corner[0] + 0.5 + (i == 1),
		                             corner[1] + 0.5 + (i == 2)));

		vec3_store_floats(fan.origin[i], vec3_sub(line.origin, first.origin));
		vec3_store_floats(fan.step[i], vec3_sub(line.step, first.step));
		first = i == 0 ? line : first;
	}
	return fan;
}

static inline struct lanes3
spread(const float terms[3][3], floats x, float y)
{
	return (struct lanes3){terms[0][0] + y * terms[2][0] + x * terms[1][0],
	                       terms[0][1] + y * terms[2][1] + x * terms[1][1],
	                       terms[0][2] + y * terms[2][2] + x * terms[1][2]};
}

/* A panorama's rays do not change evenly. */
static struct bundle
curved_bundle(const struct lf_sight *sight, const struct lf_sample *sample,
              const struct lf_chart *chart, int x, int y)
{
	struct bundle bundle = {0};

	for (int i = 0; i < LANES; i++) {
		const struct sightline line =
			lf_chart_line(chart, lf_sight_line(sight, sample, x + i + 0.5, y + 0.5));

		lanes3_set_vector(&bundle.origin, i, line.origin);
		lanes3_set_vector(&bundle.step, i, line.step);
	}
	return bundle;
}

/* A ray belongs to the slab that it meets most squarely. */
static inline ints
belongs(const struct lanes3 *step, const struct lf_sight *sight, int slab, unsigned slabs)
{
	ints mask = step->z > FLATTEST;

	for (unsigned rest = slabs & ~(1U << slab); rest; rest &= rest - 1) {
		const struct vec3 back = lf_chart_vector(
			&sight->charts[slab], sight->charts[__builtin_ctz(rest)].middle.back);

		mask &= step->z * 1.001f + step->x * (float)back.x + step->y * (float)back.y +
		                step->z * (float)back.z >=
		        0;
	}
	return mask;
}

/* What the rays' projection needs of a chart, as floats. */
struct terms {
	float to_grid[2][2], centre[2], low[2], high[2], dither[2];
	float scale[2], middle[2]; /* from a tangent to a pixel */
	float far, range;
	bool is_dithered;
};

static struct terms
terms_of(const struct lf_sight *sight, const struct lf_sample *sample, const struct lf_chart *chart,
         const struct lf_reach *reach)
{
	struct terms terms = {.far = (float)chart->far,
	                      .range = (float)chart->range,
	                      .is_dithered = sight->is_dithered};

	for (int i = 0; i < 2; i++) {
		const double scale = (i ? -1 : 1) / chart->middle.pixel;

		terms.to_grid[i][0] = (float)chart->to_grid[i][0];
		terms.to_grid[i][1] = (float)chart->to_grid[i][1];
		terms.centre[i] = (float)chart->centre[i];
		terms.low[i] = (float)reach->low[i];
		terms.high[i] = (float)reach->high[i];
		terms.dither[i] = sample->dither[i];
		terms.scale[i] = (float)scale;
		terms.middle[i] =
			(float)(((i ? chart->middle.height : chart->middle.width) - 1) / 2.0 -
		                scale * chart->middle.camera.shift[i]);
	}
	return terms;
}

static inline void
project(struct lf_rays *rays, int at, const struct bundle *bundle, const struct terms *terms)
{
	const floats inverse = 1 / lanes_max(bundle->step.z, lanes_of(FLATTEST)),
		     ahead = bundle->origin.z;
	const floats tangent[2] = {bundle->step.x * inverse, bundle->step.y * inverse};
	const floats crossing[2] = {bundle->origin.x - ahead * tangent[0],
	                            bundle->origin.y - ahead * tangent[1]};

	for (int i = 0; i < 2; i++) {
		floats grid = terms->centre[i] + terms->to_grid[i][0] * crossing[0] +
		              terms->to_grid[i][1] * crossing[1];

		if (terms->is_dithered)
			grid = lanes_floor(grid + 0.5f + terms->dither[i]);
		lanes_store(rays->grid[i] + at, lanes_clamp(grid, terms->low[i], terms->high[i]));
		lanes_store(rays->start[i] + at,
		            terms->middle[i] +
		                    terms->scale[i] * (tangent[i] + terms->far * crossing[i]));
		lanes_store(rays->slope[i] + at, terms->scale[i] * terms->range * crossing[i]);
	}
}

/*
 * At inverse depth i in the slab, the eye's own depth is (1 / i - origin) / step. Two rays that are
 * a gap apart on the lens part by that times |1 - depth / focus|, which a view sees i times as big.
 */
static inline void
measure_gaps(struct lf_rays *rays, int at, const struct bundle *bundle,
             const struct lf_sight *sight, const struct lf_chart *chart)
{
	const floats step = lanes_max(bundle->step.z, lanes_of(FLATTEST)),
		     origin = bundle->origin.z;
	const float far = (float)chart->far, range = (float)chart->range, middle = far + range / 2;
	const floats focus = (float)sight->focus / step,
		     bend = lanes_max(1 + origin * focus, lanes_of(1e-3f));
	const floats size = sight->eye.camera.projection == PROJECTION_ORTHOGRAPHIC
	                            ? lanes_of(middle)
	                            : lanes_abs(1 - origin * middle) / step;

	lanes_store(rays->sharp + at, (focus / bend - far) / range);
	lanes_store(rays->gap + at,
	            bend * (float)(sight->lens_gap * chart->range / chart->middle.pixel));
	lanes_store(rays->least_gap + at,
	            size * (float)(sight->pixel_gap * sight->eye.pixel / chart->middle.pixel));
}

void
SIMD(lf_rays_cast)(struct lf_rays *rays, const struct lf_sight *sight,
                   const struct lf_sample *sample, const int corner[2], int slab, unsigned slabs,
                   const struct lf_reach *reach)
{
	const struct lf_chart *chart = &sight->charts[slab];
	const struct fan fan = fan_of(sight, sample, chart, corner);
	const struct terms terms = terms_of(sight, sample, chart, reach);

	rays->nearest =
		clampf((1 / greater(fan.origin[0][2], 1e-30f) - terms.far) / terms.range, 0, 1);
	rays->dither =
		sight->lens_gap > 0 || sight->pixel_gap > 0 ? exp2f(sample->dither[2] + 0.5f) : 0;
	for (int at = 0; at < LF_TILE; at += LANES) {
		const int x = at % LF_TILE_WIDTH, y = at / LF_TILE_WIDTH;
		const floats across = lanes_to_float(lanes_index() + x);
		const struct bundle bundle =
			projection_is_panoramic(sight->eye.camera.projection)
				? curved_bundle(sight, sample, chart, corner[0] + x, corner[1] + y)
				: (struct bundle){spread(fan.origin, across, (float)y),
		                                  spread(fan.step, across, (float)y)};

		lanes_store(rays->share + at,
		            lanes_keep(belongs(&bundle.step, sight, slab, slabs), lanes_of(1)));
		project(rays, at, &bundle, &terms);
		if (rays->dither > 0)
			measure_gaps(rays, at, &bundle, sight, chart);
	}
}
