#include "convex/feature.h"

#include "convex/hull.h"

enum { RIM_CORNERS = 16 };

/* The sine of a tilt too slight to have a direction. */
static const double LEVEL = 1e-6;

static void
capsule_side(struct feature *feature, struct rod rod, struct vec3 d)
{
	const struct vec3 bottom = vec3_step(vec3(0, -rod.half_length, 0), d, rod.bottom);
	const struct vec3 top = vec3_step(vec3(0, rod.half_length, 0), d, rod.top);
	const double rise = vec3_dot(vec3_sub(top, bottom), d);

	feature->corners[0] = rise > 0 ? top : bottom;
	feature->corners[1] = rise > 0 ? bottom : top;
	feature->count = fabs(rise) < 1.6 * rod.half_length ? 2 : 1;
}

/* Gives a rim a corner at a point of it. `side` is the y of its normal. */
static void
add_to_rim(struct feature *rim, struct vec3 point, double radius, double side)
{
	int at = 0;

	for (int i = 1; i < rim->count; i++)
		at = vec3_dot(rim->corners[i], point) > vec3_dot(rim->corners[at], point) ? i : at;

	const double ahead = side * vec3_cross(rim->corners[at], point).y;

	if (fabs(ahead) > 1e-3 * radius * radius) {
		at += ahead > 0;
		for (int i = rim->count++; i > at; i--)
			rim->corners[i] = rim->corners[i - 1];
	}
	rim->corners[at] = point;
}

/* The corners turn with the cylinder, but for one at the furthest point. */
static void
cylinder_end(struct feature *feature, double y, double radius, struct vec3 d)
{
	static const double cosines[RIM_CORNERS / 4 + 1] = {1, 0.92387953251128674, M_SQRT1_2,
	                                                    0.38268343236508977, 0};
	const double side = copysign(1, y), tilt = sqrt(d.x * d.x + d.z * d.z);
	struct vec3 *corners = feature->corners;

	for (int i = 0; i < 4; i++)
		corners[i] = vec3(radius * cosines[i], 0, -side * radius * cosines[4 - i]);
	for (int i = 4; i < RIM_CORNERS; i++)
		corners[i] = vec3(side * corners[i - 4].z, 0, -side * corners[i - 4].x);
	feature->count = RIM_CORNERS;
	if (tilt > LEVEL)
		add_to_rim(feature, vec3_scale(vec3(d.x, 0, d.z), radius / tilt), radius, side);
	for (int i = 0; i < feature->count; i++)
		corners[i].y = y;
	feature->normal = vec3(0, side, 0);
	feature->is_round = true;
}

static void
cylinder_part(struct feature *feature, struct rod rod, struct vec3 d)
{
	const double h = rod.half_length, radius = d.y > 0 ? rod.top : rod.bottom;
	const struct vec3 out = vec3_unit(vec3(d.x, 0, d.z), vec3_axis(0));
	const struct vec3 side =
		vec3_unit(vec3_step(vec3(0, rod.bottom - rod.top, 0), out, 2 * h), out);

	if (radius > 0 && fabs(d.y) > vec3_dot(side, d)) {
		cylinder_end(feature, copysign(h, d.y), radius, d);
		return;
	}
	feature->corners[0] = vec3_step(vec3(0, -h, 0), out, rod.bottom);
	feature->corners[1] = vec3_step(vec3(0, h, 0), out, rod.top);
	feature->count = 2;
}

static void
box_face(struct feature *feature, const struct solid *box, struct vec3 d)
{
	const struct vec3 half = box->convex->half_size;
	const struct vec3 axes[] = {box->pose.x, box->pose.y, box->pose.z};
	const double halves[] = {half.x, half.y, half.z}, parts[] = {d.x, d.y, d.z};
	const int wider = fabs(d.y) > fabs(d.x), i = fabs(d.z) > fabs(parts[wider]) ? 2 : wider;
	const int j = i == 2 ? 0 : i + 1, k = 3 - i - j;
	const double side = copysign(1, parts[i]);
	const struct vec3 middle = vec3_step(box->centre, axes[i], side * halves[i]);
	const struct vec3 u = vec3_scale(axes[j], halves[j]);
	const struct vec3 v = vec3_scale(axes[k], side * halves[k]);

	feature->corners[0] = vec3_add(vec3_add(middle, u), v);
	feature->corners[1] = vec3_add(vec3_sub(middle, u), v);
	feature->corners[2] = vec3_sub(vec3_sub(middle, u), v);
	feature->corners[3] = vec3_sub(vec3_add(middle, u), v);
	feature->count = 4;
	feature->normal = vec3_scale(axes[i], side);
}

/* Of a face with too many corners, takes one from each run of them: the furthest, or the first. */
static void
hull_side(struct feature *feature, const struct hull *hull, struct vec3 d)
{
	const int furthest = hull_furthest(hull, d);
	const struct hull_face *face = hull_facing(hull, furthest, d);
	const int *corners = hull->corners.items + face->first;
	const int count = face->count < FEATURE_MOST_CORNERS ? face->count : FEATURE_MOST_CORNERS;

	for (int i = 0, run = -1; i < face->count; i++) {
		const int before = run;

		run = count == face->count ? i : i * count / face->count;
		if (run != before || corners[i] == furthest)
			feature->corners[run] = hull->vertices[corners[i]];
	}
	feature->count = count;
	feature->normal = face->normal;
}

static void
triangle_side(struct feature *feature, const struct vec3 corners[3], struct vec3 d)
{
	const struct vec3 span = vec3_normal(corners[0], corners[1], corners[2]);
	const bool is_back = vec3_dot(span, d) < 0;

	feature->corners[0] = corners[is_back];
	feature->corners[1] = corners[!is_back];
	feature->corners[2] = corners[2];
	feature->count = 3;
	feature->normal = vec3_unit(is_back ? vec3_negate(span) : span, d);
}

void
feature_find(struct feature *feature, const struct solid *solid, struct vec3 direction)
{
	const struct convex *convex = solid->convex;

	feature->is_round = false;
	feature->normal = feature->corners[0] = vec3(0, 0, 0);
	if (!convex) {
		triangle_side(feature, solid->corners, direction);
		return;
	}

	const struct vec3 own = affine_unturn(&solid->pose, direction);

	if (convex->type == CONVEX_BOX) {
		box_face(feature, solid, own);
		return;
	}
	if (convex->type == CONVEX_HULL)
		hull_side(feature, convex->hull, own);
	else if (convex->type == CONVEX_CYLINDER)
		cylinder_part(feature, convex->rod, own);
	else
		capsule_side(feature, convex->rod, own);
	for (int i = 0; i < feature->count; i++)
		feature->corners[i] = affine_point(&solid->pose, feature->corners[i]);
	feature->normal = affine_vector(&solid->pose, feature->normal);
}

void
feature_narrow(struct feature *feature, struct vec3 direction)
{
	const int count = feature->count;
	struct vec3 *corners = feature->corners;
	int top = 0;

	if (count < 3)
		return;
	for (int i = 1; i < count; i++)
		if (vec3_dot(corners[i], direction) > vec3_dot(corners[top], direction))
			top = i;

	const struct vec3 apex = corners[top];
	const struct vec3 next = corners[(top + 1) % count],
			  last = corners[(top + count - 1) % count];
	const struct vec3 forth = vec3_unit(vec3_sub(next, apex), direction);
	const struct vec3 back = vec3_unit(vec3_sub(last, apex), direction);

	corners[0] = apex;
	corners[1] = vec3_dot(forth, direction) > vec3_dot(back, direction) ? next : last;
	feature->count = feature->is_round ? 1 : 2;
}
