#include "volume/volume.h"

#include "math/mat3.h"

const char *const volume_names[] = {"wide", "sphere", "aabb",  "obb",   "6dop",
                                    "8dop", "14dop",  "18dop", "26dop", NULL};

#define E 0.70710678118654752 /* of a unit vector to the middle of a cube's edge */
#define C 0.57735026918962576 /* and to its corner */

/* In this order, those of every kind are a run. */
static const struct vec3 directions[VOLUME_MOST_SLABS] = {
	{C, C, C}, {C, C, -C}, {C, -C, C}, {C, -C, -C}, {1, 0, 0}, {0, 1, 0},  {0, 0, 1},
	{E, E, 0}, {E, -E, 0}, {E, 0, E},  {E, 0, -E},  {0, E, E}, {0, E, -E},
};

struct volume_axes
volume_axes(enum volume_kind kind)
{
	static const struct volume_axes axes[] = {
		[VOLUME_AABB] = {directions + 4, 3},  [VOLUME_DOP6] = {directions + 4, 3},
		[VOLUME_DOP8] = {directions, 4},      [VOLUME_DOP14] = {directions, 7},
		[VOLUME_DOP18] = {directions + 4, 9}, [VOLUME_DOP26] = {directions, 13},
	};

	return axes[kind];
}

static bool
is_box(enum volume_kind kind)
{
	return kind == VOLUME_OBB || kind == VOLUME_WIDE;
}

size_t
volume_size(enum volume_kind kind)
{
	return is_box(kind)            ? sizeof(struct affine)
	       : kind == VOLUME_SPHERE ? sizeof(struct vec3) + sizeof(double)
	                               : (size_t)volume_axes(kind).count * sizeof(struct slab);
}

static struct slab
fit_slab(struct vec3 direction, const struct vec3 *points, size_t count)
{
	struct slab slab = {INFINITY, -INFINITY};

	for (size_t i = 0; i < count; i++) {
		const double at = vec3_dot(points[i], direction);

		slab.low = at < slab.low ? at : slab.low;
		slab.high = at > slab.high ? at : slab.high;
	}
	return slab;
}

/* About the middle of the points' box. */
static void
fit_sphere(union volume *volume, const struct vec3 *points, size_t count)
{
	double middle[3], furthest = 0;

	for (int axis = 0; axis < 3; axis++) {
		const struct slab slab = fit_slab(vec3_axis(axis), points, count);

		middle[axis] = (slab.low + slab.high) / 2;
	}
	volume->sphere.centre = vec3_load(middle);
	for (size_t i = 0; i < count; i++) {
		const struct vec3 out = vec3_sub(points[i], volume->sphere.centre);

		furthest = vec3_dot(out, out) > furthest ? vec3_dot(out, out) : furthest;
	}
	volume->sphere.radius = sqrt(furthest);
}

void
volume_fit(union volume *volume, enum volume_kind kind, const struct vec3 *points, size_t count)
{
	const struct volume_axes axes = volume_axes(kind);

	if (is_box(kind))
		volume->box = obb_fit(points, count);
	else if (kind == VOLUME_SPHERE)
		fit_sphere(volume, points, count);
	for (int i = 0; i < axes.count; i++)
		volume->slabs[i] = fit_slab(axes.items[i], points, count);
}

double
volume_girth(const union volume *volume, enum volume_kind kind)
{
	const struct affine *box = &volume->box;
	double sum = 0;

	if (is_box(kind))
		return vec3_dot(box->x, box->x) + vec3_dot(box->y, box->y) +
		       vec3_dot(box->z, box->z);
	if (kind == VOLUME_SPHERE)
		return volume->sphere.radius;
	for (int i = 0; i < volume_axes(kind).count; i++)
		sum += volume->slabs[i].high - volume->slabs[i].low;
	return sum;
}

double
volume_bulk(const union volume *volume, enum volume_kind kind)
{
	if (is_box(kind))
		return fabs(affine_determinant(&volume->box));
	if (kind == VOLUME_SPHERE)
		return pow(volume->sphere.radius, 3);

	/* A little thickness lets flat ones be compared. */
	const int count = volume_axes(kind).count;
	const double thickness = 1e-4 * volume_girth(volume, kind);
	double product = 1;

	for (int i = 0; i < count; i++)
		product *= volume->slabs[i].high - volume->slabs[i].low + thickness;
	return pow(product, 3.0 / count);
}

/*
 * The directions are spread evenly, so a vector's squared length is three times the mean square of
 * its parts along them. That bounds a gap which lies between directions.
 */
static double
slabs_gap(const struct slab *a, const struct slab *b, int count)
{
	double widest = -INFINITY, squares = 0;

	for (int i = 0; i < count; i++) {
		const double after = b[i].low - a[i].high, before = a[i].low - b[i].high;
		const double gap = after > before ? after : before;

		widest = gap > widest ? gap : widest;
		squares += gap > 0 ? gap * gap : 0;
	}
	return widest > 0 ? fmax(widest, sqrt(3 * squares / count)) : widest;
}

double
volume_gap(const union volume *a, const union volume *b, enum volume_kind kind)
{
	if (is_box(kind))
		return obb_gap(&a->box, &b->box);
	if (kind == VOLUME_SPHERE)
		return vec3_distance(a->sphere.centre, b->sphere.centre) - a->sphere.radius -
		       b->sphere.radius;
	return slabs_gap(a->slabs, b->slabs, volume_axes(kind).count);
}

/* The direction nearest to the wish, apart from those taken and any in the plane of two of them. */
static int
nearest_axis(struct volume_axes axes, struct vec3 wish, const int *taken, int count,
             struct vec3 normal)
{
	double best = -1;
	int nearest = 0;

	for (int i = 0; i < axes.count; i++) {
		const double nearness = fabs(vec3_dot(axes.items[i], wish));
		const bool is_free = count == 2 ? fabs(vec3_dot(axes.items[i], normal)) > 1e-3
		                                : count == 0 || i != taken[0];

		if (is_free && nearness > best) {
			best = nearness;
			nearest = i;
		}
	}
	return nearest;
}

/*
 * Any three independent directions give a true bound, and the nearest a tight one (Zachmann 1998).
 */
static struct tumble
tumble_of(struct volume_axes axes, struct vec3 direction, const struct affine *map)
{
	const struct vec3 back = mat3_apply((struct mat3){{map->x, map->y, map->z}}, direction);
	struct tumble tumble = {.offset = vec3_dot(map->origin, direction)};
	struct vec3 chosen[3] = {0};

	for (int i = 0; i < 3; i++) {
		tumble.slabs[i] =
			nearest_axis(axes, back, tumble.slabs, i, vec3_cross(chosen[0], chosen[1]));
		chosen[i] = axes.items[tumble.slabs[i]];
	}

	const struct vec3 weights =
		mat3_apply(mat3_inverse(mat3_from_columns(chosen[0], chosen[1], chosen[2])), back);

	tumble.weights[0] = weights.x;
	tumble.weights[1] = weights.y;
	tumble.weights[2] = weights.z;
	return tumble;
}

void
volume_map_init(struct volume_map *carrier, enum volume_kind kind, const struct affine *map)
{
	const struct volume_axes axes = volume_axes(kind);

	carrier->kind = kind;
	carrier->map = *map;
	carrier->stretch = obb_stretch(map);
	for (int i = 0; i < axes.count; i++)
		carrier->tumbles[i] = tumble_of(axes, axes.items[i], map);
}

static struct slab
carry_slab(const struct slab *slabs, const struct tumble *tumble)
{
	struct slab sum = {tumble->offset, tumble->offset};

	for (int i = 0; i < 3; i++) {
		const double from = tumble->weights[i] * slabs[tumble->slabs[i]].low,
			     to = tumble->weights[i] * slabs[tumble->slabs[i]].high;

		sum.low += from < to ? from : to;
		sum.high += from > to ? from : to;
	}
	return sum;
}

void
volume_carry(union volume *carried, const union volume *volume, const struct volume_map *carrier)
{
	if (is_box(carrier->kind)) {
		carried->box = affine_mul(&carrier->map, &volume->box);
	} else if (carrier->kind == VOLUME_SPHERE) {
		carried->sphere.centre = affine_point(&carrier->map, volume->sphere.centre);
		carried->sphere.radius = carrier->stretch * volume->sphere.radius;
	}
	for (int i = 0; i < volume_axes(carrier->kind).count; i++)
		carried->slabs[i] = carry_slab(volume->slabs, &carrier->tumbles[i]);
}
