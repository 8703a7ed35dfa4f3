#include "lightfield/survey.h"

#include "lightfield/drift.h"
#include "lightfield/muster.h"
#include "lightfield/strays.h"

/* In pixels: the least span of parallax, and the most that either part of it may be. */
#define LEAST_SPAN 0.5
#define LONGEST 4000.0

/* How far a camera may be from its place in the grid, in steps, and how far turned, in pixels. */
#define ASTRAY 0.02
#define ASKEW 0.5

/* Strays are sought this share of a view's longer side beyond the parallax that flow found. */
#define SEARCH 0.035

/* Photographs are taken to have this field of view, and a step of 1 between them. */
#define USUAL_FOV 40

static void
set_parallax(struct lf_slab *slab, const struct lf_drift *drift, const double known[2][2])
{
	for (int i = 0; i < 4; i++) {
		struct lf_parallax *parallax = i < 2 ? &slab->across : &slab->down;
		const double way = drift->way[i / 2][i % 2];

		parallax->base[i % 2] =
			(int32_t)lround(LF_PIXEL * clamp(known[i / 2][i % 2] + drift->low * way,
		                                         -LONGEST, LONGEST));
		parallax->span[i % 2] = (int32_t)lround(
			LF_PIXEL * clamp((drift->high - drift->low) * way, -LONGEST, LONGEST));
	}
}

static int
middle_view(const struct lf_layout *layout, int slab)
{
	return lf_view_at(layout, lf_middle_spot(layout, slab));
}

/* Matches the middle view over a far wider range, and keeps as much of that as is used. */
static bool
include_strays(struct lf_drift *drift, const double known[2][2], struct lf_layout *layout,
               const struct lf_stock *stock, int slab, struct error *err)
{
	const double reach = fmax(SEARCH * greater_int(layout->width, layout->height), 2);
	const double low = drift->low - reach, span = drift->high + reach - low;
	const int margin = (int)(LF_LEVELS * reach / span);
	int range[2] = {margin, LF_LEVELS - margin};
	struct lf_stereo stereo = {0};
	struct lf_view view = {0};

	drift->low = low;
	drift->high = low + span;
	set_parallax(&layout->slabs[slab], drift, known);
	if (lf_stereo_find(&stereo, stock, layout, middle_view(layout, slab), &view, err))
		lf_strays_include(range, &stereo, &view, span);
	drift->low = low + span * range[0] / LF_LEVELS;
	drift->high = low + span * range[1] / LF_LEVELS;
	lf_stereo_free(&stereo);
	lf_view_free(&view);
	return !error_failed(err);
}

static struct projector
projector_at(const struct lf_layout *layout, const struct lf_stock *stock, struct lf_spot spot)
{
	return projector_make(&stock->views.items[lf_view_at(layout, spot)].camera, layout->width,
	                      layout->height);
}

/* What changes from one camera to the next along an axis, in the space of the first. */
struct stride {
	struct vec3 step;
	double shift[2];
};

static struct stride
stride_of(const struct lf_layout *layout, const struct lf_stock *stock, int slab, int axis)
{
	const struct lf_spot end = {slab, axis ? 0 : layout->columns - 1,
	                            axis ? layout->rows - 1 : 0};
	const struct projector first = projector_at(layout, stock, (struct lf_spot){slab, 0, 0});
	const struct camera last = projector_at(layout, stock, end).camera;
	const double share = 1.0 / greater_int(end.column + end.row, 1);

	return (struct stride){vec3_scale(projector_localize(&first, last.position), share),
	                       {(last.shift[0] - first.camera.shift[0]) * share,
	                        (last.shift[1] - first.camera.shift[1]) * share}};
}

/* The camera that a perfect slab has at a place in its grid. */
static struct camera
camera_at(const struct projector *first, const struct stride strides[2], double column, double row)
{
	const struct vec3 aside =
		vec3_step(vec3_scale(strides[0].step, column), strides[1].step, row);
	struct camera camera = first->camera;

	camera.position =
		vec3_step(vec3_step(camera.position, first->right, aside.x), first->up, aside.y);
	for (int i = 0; i < 2; i++)
		camera.shift[i] += column * strides[0].shift[i] + row * strides[1].shift[i];
	return camera;
}

/* An axis with one view gets the other's step, turned by a right angle. */
static void
find_strides(struct stride strides[2], const struct lf_layout *layout, const struct lf_stock *stock,
             int slab)
{
	for (int axis = 0; axis < 2; axis++)
		strides[axis] = stride_of(layout, stock, slab, axis);
	if (layout->rows == 1)
		strides[1] = (struct stride){vec3(strides[0].step.y, -strides[0].step.x, 0),
		                             {strides[0].shift[1], -strides[0].shift[0]}};
	else if (layout->columns == 1)
		strides[0] = (struct stride){vec3(-strides[1].step.y, strides[1].step.x, 0),
		                             {-strides[1].shift[1], strides[1].shift[0]}};
}

static bool
is_slab(const struct lf_layout *layout, const struct lf_stock *stock, int slab)
{
	const struct projector first = projector_at(layout, stock, (struct lf_spot){slab, 0, 0});
	struct stride strides[2];

	find_strides(strides, layout, stock, slab);

	const double step = fmax(vec3_length(strides[0].step), vec3_length(strides[1].step));

	for (int i = 0; i < lf_grid_size(layout); i++) {
		const struct lf_spot spot = lf_spot_of(layout, slab * lf_grid_size(layout) + i);
		const struct projector found = projector_at(layout, stock, spot);
		const struct camera wanted = camera_at(&first, strides, spot.column, spot.row);
		const double skew = vec3_distance(found.back, first.back) +
		                    vec3_distance(found.up, first.up) +
		                    hypot(found.camera.shift[0] - wanted.shift[0],
		                          found.camera.shift[1] - wanted.shift[1]) +
		                    fabs(found.pixel - first.pixel) * layout->height;

		if (found.camera.projection != PROJECTION_PERSPECTIVE ||
		    skew > ASKEW * first.pixel ||
		    vec3_distance(found.camera.position, wanted.position) > ASTRAY * step)
			return false;
	}
	return fabs(vec3_cross(strides[0].step, strides[1].step).z) > 1e-3 * step * step;
}

/* What is so near that next views share little of it is flattened, to spare the levels. */
static void
span_depths(struct lf_drift *drift, const struct lf_layout *layout, const struct lf_stock *stock,
            int slab, double pixels)
{
	const struct lf_exposure *views =
		stock->views.items + (ptrdiff_t)slab * lf_grid_size(layout);

	drift->low = INFINITY;
	drift->high = 0;
	for (int i = 0; i < lf_grid_size(layout); i++) {
		drift->low = fmin(drift->low, pixels * views[i].far);
		drift->high = fmax(drift->high, pixels * views[i].near);
	}
	drift->high =
		fmin(drift->high * 1.001, drift->low + greater_int(layout->width, layout->height));
}

static bool
survey_cameras(struct lf_layout *layout, const struct lf_stock *stock, int index, int threads,
               struct error *err)
{
	const struct projector first = projector_at(layout, stock, (struct lf_spot){index, 0, 0});
	struct lf_slab *slab = &layout->slabs[index];
	struct stride strides[2];

	find_strides(strides, layout, stock, index);

	const struct vec3 across = strides[0].step, down = strides[1].step;
	const double step = fmax(vec3_length(across), vec3_length(down));
	const double pixels = step / first.pixel; /* of parallax, for each unit of inverse depth */
	const double known[2][2] = {
		{-strides[0].shift[0] / first.pixel, strides[0].shift[1] / first.pixel},
		{-strides[1].shift[0] / first.pixel, strides[1].shift[1] / first.pixel}};
	struct lf_drift drift = {
		.way = {{-across.x / step, across.y / step}, {-down.x / step, down.y / step}}};

	if (stock->has_depths)
		span_depths(&drift, layout, stock, index, pixels);
	else if (!lf_drift_find_amounts(&drift, known, stock, layout, index, threads, err) ||
	         !include_strays(&drift, known, layout, stock, index, err))
		return false;
	drift.low = fmax(drift.low, 0);
	drift.high = fmax(drift.high, drift.low + LEAST_SPAN);
	set_parallax(slab, &drift, known);
	slab->camera =
		camera_at(&first, strides, (layout->columns - 1) / 2.0, (layout->rows - 1) / 2.0);
	slab->far = drift.low / pixels;
	slab->near = drift.high / pixels;
	return true;
}

static struct lf_drift
reversed(const struct lf_drift *drift)
{
	return (struct lf_drift){
		{{-drift->way[0][0], -drift->way[0][1]}, {-drift->way[1][0], -drift->way[1][1]}},
		-drift->high,
		-drift->low};
}

/* Motion alone fits two scenes, one the other inside out. What hides what tells them apart. */
static bool
survey_pictures(struct lf_layout *layout, const struct lf_stock *stock, int threads,
                struct error *err)
{
	static const double no_motion[2][2];
	struct lf_slab *slab = layout->slabs;
	struct lf_stereo stereo = {0};
	struct lf_view view = {0};
	struct lf_drift drift;

	if (!lf_drift_find(&drift, stock, layout, threads, err) ||
	    !include_strays(&drift, no_motion, layout, stock, 0, err))
		return false;
	set_parallax(slab, &drift, no_motion);
	if (lf_stereo_find(&stereo, stock, layout, middle_view(layout, 0), &view, err) &&
	    lf_stereo_is_inverted(&stereo, &view, err))
		drift = reversed(&drift);
	set_parallax(slab, &drift, no_motion);
	lf_stereo_free(&stereo);
	lf_view_free(&view);

	/* Parallel cameras see no motion at infinity. Of sheared ones, that cannot be known. */
	const double span = drift.high - drift.low,
		     far = drift.low > -span / 4 ? fmax(drift.low, span / 32) : span / 2;

	slab->camera = (struct camera){.rotation = QUAT_IDENTITY, .fov = USUAL_FOV};
	slab->far = far * projector_make(&slab->camera, layout->width, layout->height).pixel;
	slab->near = slab->far * (far + span) / far;
	return !error_failed(err);
}

bool
lf_survey(struct lf_layout *layout, struct lf_stock *stock, int threads, struct error *err)
{
	const struct location where = {.file = stock->name};

	layout->is_placed = stock->has_cameras;
	for (int i = 0; i < layout->slab_count && layout->is_placed; i++)
		layout->is_placed = is_slab(layout, stock, i);
	for (int i = 0; i < layout->slab_count && layout->is_placed; i++)
		if (!survey_cameras(layout, stock, i, threads, err))
			return false;
	if (layout->is_placed)
		return true;
	if (layout->slab_count > 1)
		return error_at(err, where,
		                "there are %d views, but a grid of %dx%d has %d, and their cameras "
		                "are not those of six slabs",
		                lf_view_count(layout), layout->columns, layout->rows,
		                lf_grid_size(layout));
	if (stock->has_cameras && lf_grid_size(layout) > 1)
		error_warn(err, where,
		           "the views' cameras do not make a slab of %dx%d, so they are ignored; "
		           "is --grid right?",
		           layout->columns, layout->rows);
	stock->has_depths = false;
	return (stock->has_cameras || lf_muster(stock, layout, err)) &&
	       survey_pictures(layout, stock, threads, err);
}
