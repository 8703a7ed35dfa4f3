#include "base/simd.h"
#include "lightfield/cubic.h"
#include "lightfield/gather.h"
#include "lightfield/strata.h"
#include "math/least.h"

/* In pixels: a step along a ray, and how far behind a surface it may be and still meet it. */
#define STRIDE 1.5f
#define THICKNESS 1.5f

/* Depths that move a point less than this many pixels are as good as one. */
#define FLAT 0.2f

/* The trust in a ray that met a surface after passing behind another, and in one that met none. */
#define EMERGED 0.04f
#define LOST 0.001f

/* A view with less of a share than this is left out, and gradually, so that nothing jumps. */
#define LEAST_SHARE 0.03f

/* One step of a tile's rays: where they look, and the depths of the surfaces that they meet. */
struct step {
	float depth, low, high;
};

/* How a tile's rays cross one view. */
struct course {
	const struct lf_view *view;
	float start[2], slope[2]; /* what is added to their lines in the middle view */
	float last[2];            /* the view's last column and row */
	float length;             /* the most pixels that all the levels move any of them */
	bool is_all_ahead, is_flat;
	int step_count;
	struct step steps[LF_STRATA];
};

/* Some rays as lines in one view: start + slope × depth. */
struct lines {
	floats start[2], slope[2];
};

struct meeting {
	floats depth, trust;
};

/* The least and the greatest start and slope in a tile, which are at its corners. */
struct sheaf {
	float start[2][2], slope[2][2];
};

static inline void
bound(float bounds[2], const float values[LF_TILE], float offset)
{
	const float a = values[0], b = values[LF_TILE_WIDTH - 1],
		    c = values[LF_TILE - LF_TILE_WIDTH], d = values[LF_TILE - 1];

	bounds[0] = lesser(lesser(a, b), lesser(c, d)) + offset;
	bounds[1] = greater(greater(a, b), greater(c, d)) + offset;
}

static inline int
nearest_stratum(uint64_t strata)
{
	return LF_STRATA - 1 - __builtin_clzll(strata);
}

/* Keeps the strata that the view has where the rays pass through them, unless that is none. */
static inline uint64_t
sift(uint64_t strata, const struct course *course, const struct sheaf *sheaf)
{
	const float far = (float)__builtin_ctzll(strata) / LF_STRATA,
		    near = (float)(nearest_stratum(strata) + 1) / LF_STRATA;
	int low[2], high[2];

	for (int i = 0; i < 2; i++) {
		const float *start = sheaf->start[i], *slope = sheaf->slope[i];

		low[i] = (int)clampf(start[0] + lesser(far * slope[0], near * slope[0]), 0,
		                     course->last[i]);
		high[i] = (int)clampf(start[1] + greater(far * slope[1], near * slope[1]) + 1, 0,
		                      course->last[i]);
	}
	const uint64_t kept = strata & lf_strata_within(course->view, low, high);

	return kept ? kept : strata & -strata;
}

/* From near to far, with as many strata in each as a stride covers. */
static inline void
lay_steps(struct course *course, uint64_t strata)
{
	const float pixel = 1 / greater(course->length, 1e-3f);
	const int together = (int)clampf(STRIDE * LF_STRATA * pixel, 1, LF_STRATA);

	course->steps[0] = (struct step){0};
	for (course->step_count = 0; strata; course->step_count++) {
		const int top = nearest_stratum(strata) + 1;
		const uint64_t taken = strata & UINT64_MAX << greater_int(top - together, 0);
		const float low = (float)__builtin_ctzll(taken) / LF_STRATA,
			    high = (float)top / LF_STRATA;

		strata &= ~taken;
		course->is_flat = course->step_count == 0 && !strata && high - low <= FLAT * pixel;
		course->steps[course->step_count] =
			(struct step){(low + high) / 2, strata ? low : 0,
		                      high + (high - low) / 2 + THICKNESS * pixel};
	}
}

static void
set_course(struct course *course, const struct lf_rays *rays, const struct lf_chart *chart,
           const struct lf_view *view, struct lf_spot spot)
{
	const double across = spot.column - chart->centre[0], down = spot.row - chart->centre[1];
	const int ahead = (int)clampf(rays->nearest * LF_STRATA, 1, LF_STRATA);
	struct sheaf sheaf;

	course->view = view;
	course->length = 0;
	course->is_all_ahead = ahead == LF_STRATA;
	for (int i = 0; i < 2; i++) {
		course->start[i] = (float)(across * chart->base[0][i] + down * chart->base[1][i]);
		course->slope[i] = (float)(across * chart->span[0][i] + down * chart->span[1][i]);
		course->last[i] = (float)(i ? view->height : view->width) - 1;
		bound(sheaf.start[i], rays->start[i], course->start[i]);
		bound(sheaf.slope[i], rays->slope[i], course->slope[i]);
		course->length =
			greater(greater(-sheaf.slope[i][0], sheaf.slope[i][1]), course->length);
	}
	const uint64_t strata = sift(UINT64_MAX >> (LF_STRATA - ahead), course, &sheaf);

	/* Fewer strata make a shorter way, which may have fewer still. */
	lay_steps(course, course->length > 8 ? sift(strata, course, &sheaf) : strata);
}

static inline struct lines
lines_of(const struct lf_rays *rays, int at, const struct course *course)
{
	return (struct lines){{lanes_load(rays->start[0] + at) + course->start[0],
	                       lanes_load(rays->start[1] + at) + course->start[1]},
	                      {lanes_load(rays->slope[0] + at) + course->slope[0],
	                       lanes_load(rays->slope[1] + at) + course->slope[1]}};
}

/* The nearest pixel that the view has. */
static inline ints
pixel_along(const struct course *course, const struct lines *lines, int axis, floats depth)
{
	return lanes_to_int(lanes_clamp(lines->start[axis] + 0.5f + lines->slope[axis] * depth, 0,
	                                course->last[axis]));
}

static inline floats
surface_at(const struct course *course, const struct lines *lines, floats depth)
{
	const ints places = pixel_along(course, lines, 1, depth) * course->view->stride +
	                    pixel_along(course, lines, 0, depth);

	return lanes_to_float(lf_gather_levels(course->view->levels, places)) * (1.0f / LF_LEVELS);
}

/* By halves, a depth just before the rays go behind a surface, between one that is and `clear`. */
static inline floats
find_edge(const struct course *course, const struct lines *lines, floats hidden, floats clear)
{
	const float pixel = 1 / greater(course->length, 1);

	for (int i = 0; i < 4 && lanes_any(clear - hidden > 2 * pixel); i++) {
		const floats middle = (hidden + clear) / 2;
		const ints is_hidden = surface_at(course, lines, middle) > middle;

		hidden = lanes_select(is_hidden, middle, hidden);
		clear = lanes_select(is_hidden, clear, middle);
	}
	const floats further = lanes_min(clear + 2 * THICKNESS * pixel, lanes_of(1));

	return lanes_select(surface_at(course, lines, further) < clear, further, clear);
}

/*
 * Steps from near to far. A ray that goes behind an edge and never comes out shows what the view
 * does not; it takes the colour from the far side of that edge, for want of a better view.
 */
ALWAYS_INLINE struct meeting
march(const struct course *course, const struct lines *lines)
{
	floats depth = {0}, clear = lanes_of(course->steps[0].depth);
	ints open = lanes_of_int(-1), was_hidden = {0};

	if (course->step_count == 1 && course->is_all_ahead)
		return (struct meeting){surface_at(course, lines, clear), lanes_of(1)};
	for (int i = 0; i < course->step_count && lanes_any(open); i++) {
		const struct step *step = &course->steps[i];
		const floats here = lanes_of(step->depth),
			     surface = surface_at(course, lines, here);
		const ints is_hidden = open & (surface > step->high);
		const ints meets = open & ~is_hidden & (surface >= step->low);

		depth = lanes_select(meets, surface,
		                     lanes_select(is_hidden & ~was_hidden, here, depth));
		was_hidden |= is_hidden;
		clear = lanes_select(was_hidden, clear, here);
		open &= ~meets;
	}
	if (lanes_any(open))
		depth = lanes_select(
			open, find_edge(course, lines, lanes_select(open, depth, clear), clear),
			depth);
	return (struct meeting){
		depth, lanes_select(open, lanes_of(LOST),
	                            lanes_select(was_hidden, lanes_of(EMERGED), lanes_of(1)))};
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

/* What a tile's rays read of a view. */
struct reading {
	_Alignas(64) int32_t offsets[LF_TILE];
	int32_t right[LF_TILE], down[LF_TILE];
	float weights[LF_TILE];
	bool is_read[LF_TILE / LANES];
};

/* Places are in 16ths of a pixel. Trust fades just beyond the view's edge, and lingers a little. */
ALWAYS_INLINE void
aim(struct reading *reading, const struct lf_rays *rays, int at, const struct course *course,
    floats share)
{
	const struct lines lines = lines_of(rays, at, course);
	const struct meeting meeting =
		course->is_flat && rays->dither == 0
			? (struct meeting){lanes_of(course->steps[0].depth), lanes_of(1)}
			: march(course, &lines);
	const floats free_x = lines.start[0] + lines.slope[0] * meeting.depth,
		     free_y = lines.start[1] + lines.slope[1] * meeting.depth;
	const floats kept_x = lanes_clamp(free_x, 0, course->last[0]),
		     kept_y = lanes_clamp(free_y, 0, course->last[1]);
	const floats beyond = lanes_abs(free_x - kept_x) + lanes_abs(free_y - kept_y);
	ints x = lanes_to_int(16 * kept_x + 0.5f), y = lanes_to_int(16 * kept_y + 0.5f),
	     origins = {0};

	if (rays->dither > 0) {
		const ints scale = scale_of(rays, at, meeting.depth);

		x = lf_clamp_lanes(((x + 8) >> scale) - 8, INT32_MAX);
		y = lf_clamp_lanes(((y + 8) >> scale) - 8, INT32_MAX);
		origins = lanes_gather_int(course->view->origins, scale);
	}
	lanes_store_int(reading->offsets + at,
	                origins + (y >> 4) * course->view->stride + (x >> 4));
	lanes_store_int(reading->right + at, x & 15);
	lanes_store_int(reading->down + at, y & 15);
	lanes_store(reading->weights + at,
	            lanes_keep(beyond < 4,
	                       share * meeting.trust * lanes_max(1 - beyond, lanes_of(LOST))));
}

static inline void
add_light(struct lf_light *restrict light, const struct lf_view *view,
          const struct reading *reading, int at)
{
	const floats weights = lanes_load(reading->weights + at);
	const ints colors =
		lf_cubic(view->pixels, view->stride, reading->offsets + at,
	                 lanes_load_int(reading->right + at), lanes_load_int(reading->down + at));

#pragma GCC unroll 3
	for (int i = 0; i < 3; i++) {
		const floats codes = lanes_to_float(colors >> 8 * i & 255);

		lanes_store(light->colors[i] + at,
		            lanes_load(light->colors[i] + at) + weights * codes * codes);
	}
	lanes_store(light->weights + at, lanes_load(light->weights + at) + weights);
}

static inline floats
tent(const float *grid, int place)
{
	return lanes_max(1 - lanes_abs(lanes_load(grid) - (float)place), lanes_of(0));
}

/*
 * The next tile reads more rows at once than the processor follows by itself. Unless this is
 * inlined early, gcc takes it to do nothing and drops it.
 */
ALWAYS_INLINE void
fetch_ahead(const struct lf_view *view, const struct reading *reading, int at)
{
	const ptrdiff_t next = (ptrdiff_t)reading->offsets[at] + LF_TILE_WIDTH + 16;
	const int row = at / LF_TILE_WIDTH;

	__builtin_prefetch(view->levels + next);
	__builtin_prefetch(view->pixels + next + view->stride);
	if (row < 2)
		__builtin_prefetch(view->pixels + next - view->stride);
	else if (row == LF_TILE_HEIGHT - 1)
		__builtin_prefetch(view->pixels + next + 2 * (ptrdiff_t)view->stride);
}

/* All the rays are aimed before any is read, so that neither waits for the other. */
void
SIMD(lf_rays_gather)(struct lf_light *light, const struct lf_rays *rays,
                     const struct lf_chart *chart, const struct lf_view *view, struct lf_spot spot)
{
	struct course course;
	struct reading reading;

	course.view = NULL;
	for (int at = 0; at < LF_TILE; at += LANES) {
		const floats share = lanes_load(rays->share + at) *
		                             tent(rays->grid[0] + at, spot.column) *
		                             tent(rays->grid[1] + at, spot.row) -
		                     LEAST_SHARE;

		reading.is_read[at / LANES] = lanes_any(share > 0);
		if (!reading.is_read[at / LANES])
			continue;
		if (!course.view)
			set_course(&course, rays, chart, view, spot);
		aim(&reading, rays, at, &course, lanes_max(share, lanes_of(0)));
	}
	for (int at = 0; at < LF_TILE; at += LANES)
		if (reading.is_read[at / LANES]) {
			if (at % 16 == 0 && rays->dither == 0)
				fetch_ahead(view, &reading, at);
			add_light(light, view, &reading, at);
		}
}

float
SIMD(lf_rays_probe)(const struct lf_rays *rays, const struct lf_chart *chart,
                    const struct lf_view *view, struct lf_spot spot)
{
	struct course course;

	set_course(&course, rays, chart, view, spot);

	const struct lines lines = lines_of(rays, 0, &course);

	return surface_at(&course, &lines, march(&course, &lines).depth)[0];
}

void
SIMD(lf_light_develop)(uint8_t *rgb, const struct lf_light *light, const uint8_t background[3])
{
	const ints empty = lanes_of_int(background[0] | background[1] << 8 | background[2] << 16);

	for (size_t at = 0; at < LF_TILE; at += LANES) {
		const floats weights = lanes_load(light->weights + at);
		const floats scale = 1 / lanes_max(weights, lanes_of(1e-20f));
		ints colors = {0};

#pragma GCC unroll 3
		for (int i = 0; i < 3; i++) {
			const floats mean = lanes_load(light->colors[i] + at) * scale + 1e-3f;

			colors |= lanes_to_int(mean * lanes_inverse_sqrt(mean) + 0.5f) << 8 * i;
		}
		lanes_store_triples(rgb + 3 * at, lanes_select_int(weights > 0, colors, empty));
	}
}
