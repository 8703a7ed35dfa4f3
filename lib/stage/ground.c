#include "stage/ground.h"

#include "math/order.h"

static const double steepest = 2; /* degrees; any more is a real ramp or a stair */

/* The lowest point of one pose. */
struct footing {
	struct vec3 place; /* level */
	double height;
};

struct footings {
	struct footing *items;
	size_t count;
	size_t first, last; /* those that touch the ground, once sorted */
};

static int
compare_heights(const void *first, const void *second)
{
	const struct footing *a = first, *b = second;

	return ORDER(a->height, b->height);
}

/* A pose far below both its neighbours in time is a fault of the capture. */
static void
fill_dips(struct footings *all, double depth)
{
	for (size_t i = 1; i + 1 < all->count; i++) {
		const double rim = fmin(all->items[i - 1].height, all->items[i + 1].height);

		if (all->items[i].height < rim - depth)
			all->items[i] = all->items[i - 1];
	}
}

/* Passes over the few lowest, unless they are much lower, and takes all within `band` of that. */
static void
find_contacts(struct footings *all, double band)
{
	qsort(all->items, all->count, sizeof *all->items, compare_heights);
	all->first = all->count / 32;
	while (all->items[all->first].height > all->items[0].height + 1.5 * band)
		all->first--;
	all->last = all->first;
	while (all->last + 1 < all->count &&
	       all->items[all->last + 1].height < all->items[all->first].height + band)
		all->last++;
}

/*
 * The least-squares slope, or zero unless it explains most of the contacts' heights. `stiffness`
 * is a distance that keeps it level in directions along which the body travels less.
 */
static struct vec3
fit_slope(const struct footings *all, struct vec3 up, double stiffness)
{
	const double share = 1 / (double)(all->last + 1 - all->first);
	const struct vec3 u = vec3_across(up, vec3_axis(0)), v = vec3_cross(up, u);
	struct footing mean = {0};
	double uu = stiffness * stiffness, vv = uu, uv = 0, uh = 0, vh = 0, hh = 0;

	for (size_t i = all->first; i <= all->last; i++) {
		mean.place = vec3_step(mean.place, all->items[i].place, share);
		mean.height += all->items[i].height * share;
	}
	for (size_t i = all->first; i <= all->last; i++) {
		const struct vec3 offset = vec3_sub(all->items[i].place, mean.place);
		const double x = vec3_dot(offset, u), y = vec3_dot(offset, v),
			     h = all->items[i].height - mean.height;

		uu += x * x * share;
		uv += x * y * share;
		vv += y * y * share;
		uh += x * h * share;
		vh += y * h * share;
		hh += h * h * share;
	}
	const double determinant = uu * vv - uv * uv;
	const double a = (uh * vv - vh * uv) / determinant, b = (vh * uu - uh * uv) / determinant;
	const bool matters = a * uh + b * vh > 0.5 * hh && sqrt(hh) > 0.02 * stiffness;

	return matters && hypot(a, b) < tan(radians(steepest)) ? vec3_step(vec3_scale(u, a), v, b)
	                                                       : vec3(0, 0, 0);
}

bool
ground_find(struct ground *ground, struct mannequin *mannequin, struct vec3 up, bool may_lean,
            struct error *err)
{
	const struct skeleton *skeleton = mannequin->skeleton;
	struct footings all = {.items = memory_new(skeleton->pose_count, sizeof *all.items, err)};

	*ground = (struct ground){.height = INFINITY};
	for (size_t i = 0; i < skeleton->pose_count && all.items; i++) {
		const struct affine *pose = skeleton_pose(skeleton, i);

		mannequin_sketch(mannequin, pose);
		if (mannequin->pieces.count > 0)
			all.items[all.count++] = (struct footing){
				vec3_reject(bounds_centre(skeleton_bounds(skeleton, pose)), up),
				mannequin_lowest(mannequin, up)};
	}
	if (all.count > 0) {
		fill_dips(&all, 0.2 * skeleton->size);
		find_contacts(&all, 0.05 * skeleton->size);
		if (may_lean && skeleton->size > 0)
			ground->slope = fit_slope(&all, up, 0.1 * skeleton->size);
		for (size_t i = 0; i < all.count; i++)
			all.items[i].height -= vec3_dot(all.items[i].place, ground->slope);
		find_contacts(&all, 0.02 * skeleton->size);
		ground->height = all.items[(all.first + all.last) / 2].height;
	}
	free(all.items);
	return !error_failed(err);
}

double
ground_under_skins(const struct survey *survey, struct vec3 up, double size)
{
	const size_t count = survey->skin_count;
	struct footing items[SURVEY_SAMPLES];
	struct footings all = {.items = items, .count = count};

	for (size_t i = 0; i < count; i++)
		items[i] = (struct footing){.height = vec3_dot(survey->skins[i].low, up)};
	if (count == 0)
		return INFINITY;
	find_contacts(&all, 0.04 * size);
	return items[(all.first + all.last) / 2].height;
}
