#include "lightfield/cubic.h"
#include "lightfield/gather.h"

enum { MOST_STEPS = 64 };

/* In pixels: a step along a ray, and how far behind a surface it may be and still meet it. */
#define STRIDE 1.0f
#define THICKNESS 1.5f

/* The trust in a ray that met a surface after passing behind another, and in one that met none. */
#define EMERGED 0.25f
#define LOST 0.004f

/* Some rays as lines in one view: start + slope × depth, where depth is a share of the levels. */
struct lines {
	floats start[2], slope[2];
	floats length; /* of the slope */
	floats nearest;
};

struct meeting {
	floats depth, trust;
};

/* What is added to the rays' lines in the middle view. */
struct offsets {
	float start[2], slope[2];
};

static struct offsets
offsets_of(const struct lf_chart *chart, struct lf_spot spot)
{
	const double across = spot.column - chart->centre[0], down = spot.row - chart->centre[1];
	struct offsets offsets;

	for (int i = 0; i < 2; i++) {
		offsets.start[i] = (float)(across * chart->base[0][i] + down * chart->base[1][i]);
		offsets.slope[i] = (float)(across * chart->span[0][i] + down * chart->span[1][i]);
	}
	return offsets;
}

static inline struct lines
lines_of(const struct lf_rays *rays, int at, const struct offsets *offsets)
{
	struct lines lines = {.nearest = lanes_load(rays->nearest + at)};

	for (int i = 0; i < 2; i++) {
		lines.start[i] = lanes_load(rays->start[i] + at) + offsets->start[i];
		lines.slope[i] = lanes_load(rays->slope[i] + at) + offsets->slope[i];
	}
	lines.length = lanes_max(lanes_abs(lines.slope[0]), lanes_abs(lines.slope[1]));
	return lines;
}

/* The nearest pixel that the view has. */
static inline ints
pixel_along(const struct lines *lines, int axis, floats depth, int size)
{
	return lanes_to_int(lanes_clamp(lines->start[axis] + 0.5f + lines->slope[axis] * depth, 0,
	                                (float)size - 1));
}

static inline floats
surface_at(const struct lf_view *view, const struct lines *lines, floats depth)
{
	const ints places = pixel_along(lines, 1, depth, view->height) * view->stride +
	                    pixel_along(lines, 0, depth, view->width);

	return lanes_to_float(lf_gather_levels(view->levels, places)) * (1.0f / LF_LEVELS);
}

/* The depths between which all surfaces along the lines lie. */
static inline void
bracket(floats *low, floats *high, const struct lf_view *view, const struct lines *lines)
{
	const floats middle = lanes_of(0.5f);
	const ints patch =
		(pixel_along(lines, 1, middle, view->height) >> 3) * view->patch_columns +
		(pixel_along(lines, 0, middle, view->width) >> 3);
	const ints index = lanes_select_int(lines->length < (float)(2 * view->reach), patch,
	                                    lanes_of_int(view->patch_columns * view->patch_rows));
	const uint16_t *words = &view->brackets->low;

	_Static_assert(LF_PATCH == 8, "patches are found by a shift");
	*high = lanes_min(lanes_to_float(lf_gather_levels(words, 2 * index + 1)) *
	                          (1.0f / LF_LEVELS),
	                  lines->nearest);
	*low = lanes_min(lanes_to_float(lf_gather_levels(words, 2 * index)) * (1.0f / LF_LEVELS),
	                 *high);
}

/*
 * Steps from near to far. A ray that goes behind an edge and never comes out shows what the view
 * does not; it takes the colour from the far side of that edge, for want of a better view.
 */
static inline __attribute__((always_inline)) struct meeting
march(const struct lf_view *view, const struct lines *lines, ints open)
{
	floats low, high;

	bracket(&low, &high, view, lines);

	const floats steps = lanes_floor(
		lanes_clamp((high - low) * lines->length * (1 / STRIDE) + 1, 1, MOST_STEPS));
	const floats step = (high - low) / steps,
		     thickness = step + THICKNESS / (lines->length + 1e-6f);
	struct meeting meeting = {low, lanes_of(LOST)};
	floats depth = high - step / 2;
	ints was_hidden = {0};

	for (int i = 1; lanes_any(open); i++, depth -= step) {
		const floats surface = surface_at(view, lines, depth), behind = surface - depth;
		const ints is_last = steps <= (float)i, is_hidden = open & (behind > thickness);
		const ints meets = open & ~is_hidden & ((behind >= -step / 2) | is_last);

		meeting.depth = lanes_select(meets, surface,
		                             lanes_select(is_hidden & ~was_hidden,
		                                          lanes_min(depth + thickness, lanes_of(1)),
		                                          meeting.depth));
		meeting.trust = lanes_select(
			meets, lanes_select(was_hidden, lanes_of(EMERGED), lanes_of(1)),
			meeting.trust);
		was_hidden |= is_hidden;
		open &= ~(meets | is_last);
	}
	return meeting;
}

/* The halving whose pixels are about as far apart as the samples. */
static inline ints
scale_of(const struct lf_rays *rays, int at, floats depth)
{
	const floats gap = lanes_max(lanes_load(rays->gap + at) *
	                                     lanes_abs(depth - lanes_load(rays->sharp + at)),
	                             lanes_load(rays->least_gap + at));

	return ((ints)lanes_clamp(gap * rays->dither, 1, 1 << (LF_SCALES - 1)) >> 23) - 127;
}

/* In 16ths of a pixel. Trust fades over the last pixel of a view, and lingers just beyond it. */
static inline ints
place_of(const struct lines *lines, int axis, struct meeting *meeting, int size)
{
	const floats free = lines->start[axis] + lines->slope[axis] * meeting->depth;
	const floats kept = lanes_clamp(free, 0, (float)size - 1), beyond = lanes_abs(free - kept);

	meeting->trust *= lanes_keep(beyond < 4, lanes_max(1 - beyond, lanes_of(LOST)));
	return lanes_to_int(16 * kept + 0.5f);
}

static inline void
add_light(lf_light *restrict light, const struct lf_view *view, ints x, ints y, ints origins,
          floats weights)
{
	const ptrdiff_t stride = view->stride;
	const struct lf_pixel *pixels = view->pixels;
	const ints offsets = origins + (y >> 4) * view->stride + (x >> 4), right = x & 15,
		   down = y & 15;

#pragma GCC unroll 2
	for (int i = 0; i < LANES; i++) {
		const lf_quad quad = lf_cubic(pixels + offsets[i], stride, right[i], down[i]);
		const lf_light codes = __builtin_convertvector(quad & (quad > 0), lf_light);

		light[i] += weights[i] * codes * codes;
	}
}

static inline floats
tent(const float *grid, int place)
{
	return lanes_max(1 - lanes_abs(lanes_load(grid) - (float)place), lanes_of(0));
}

void
SIMD(lf_rays_gather)(lf_light light[LF_TILE], const struct lf_rays *rays,
                     const struct lf_chart *chart, const struct lf_view *view, struct lf_spot spot)
{
	const struct offsets offsets = offsets_of(chart, spot);
	const struct lf_view own = *view;

	for (int at = 0; at < LF_TILE; at += LANES) {
		const floats share = lanes_load(rays->share + at) *
		                     tent(rays->grid[0] + at, spot.column) *
		                     tent(rays->grid[1] + at, spot.row);

		if (!lanes_any(share > 0))
			continue;
		const struct lines lines = lines_of(rays, at, &offsets);
		struct meeting meeting = march(&own, &lines, share > 0);
		ints x = place_of(&lines, 0, &meeting, own.width),
		     y = place_of(&lines, 1, &meeting, own.height), origins = {0};

		if (rays->dither > 0) {
			const ints scale = scale_of(rays, at, meeting.depth);

			x = lf_clamp_lanes(((x + 8) >> scale) - 8, INT32_MAX);
			y = lf_clamp_lanes(((y + 8) >> scale) - 8, INT32_MAX);
			origins = lanes_gather_int(view->origins, scale);
		}
		add_light(light + at, &own, x, y, origins, share * meeting.trust);
	}
}

float
SIMD(lf_rays_probe)(const struct lf_rays *rays, const struct lf_chart *chart,
                    const struct lf_view *view, struct lf_spot spot)
{
	const struct offsets offsets = offsets_of(chart, spot);
	const struct lines lines = lines_of(rays, 0, &offsets);

	return surface_at(view, &lines, march(view, &lines, lanes_of_int(-1)).depth)[0];
}

void
SIMD(lf_light_develop)(uint8_t *rgb, const lf_light *light, int count, const uint8_t background[3])
{
	const struct lf_pixel empty = {{background[0], background[1], background[2], 255}};

	for (int i = 0; i < count; i++, rgb += 3) {
		struct lf_pixel pixel = empty;

		if (light[i][3] > 0) {
			const lf_light mean = light[i] * (255.0f * 255 / light[i][3]);
			lf_light codes;

			for (int k = 0; k < 4; k++)
				codes[k] = sqrtf(mean[k]) + 0.5f;
			pixel = lf_pixel_of(__builtin_convertvector(codes, lf_quad));
		}
		memcpy(rgb, &pixel, sizeof pixel);
	}
}
