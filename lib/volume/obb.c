#include "volume/obb.h"

#include "math/least.h"
#include "math/mat3.h"

enum { MOST_SAMPLES = 96, SQUARINGS = 5 };

/* A flat box keeps this share of its size as thickness, so that all its sides have normals. */
#define THINNEST 1e-4

/* Of an even sample of the points. */
static struct mat3
covariance(const struct vec3 *points, size_t count)
{
	const size_t step = count / MOST_SAMPLES | 1;
	struct vec3 sum = {0};
	struct mat3 moments = {0};
	double taken = 0;

	for (size_t i = 0; i < count; i += step) {
		const struct vec3 at = vec3_sub(points[i], points[0]);

		sum = vec3_add(sum, at);
		moments = mat3_step(moments, mat3_outer(at, at), 1);
		taken++;
	}
	return (struct mat3){{vec3_step(moments.rows[0], sum, -sum.x / taken),
	                      vec3_step(moments.rows[1], sum, -sum.y / taken),
	                      vec3_step(moments.rows[2], sum, -sum.z / taken)}};
}

/* Squaring a symmetric matrix again and again leaves every row along its chief eigenvector. */
static struct vec3
chief_axis(struct mat3 m)
{
	const double trace = mat3_trace(m);

	if (!(trace > 1e-200))
		return vec3_axis(0);
	for (int i = 0; i < 3; i++)
		m.rows[i] = vec3_scale(m.rows[i], 1 / trace);
	for (int i = 0; i < SQUARINGS; i++)
		m = (struct mat3){{mat3_apply(m, m.rows[0]), mat3_apply(m, m.rows[1]),
		                   mat3_apply(m, m.rows[2])}};

	const int row = m.rows[0].x >= m.rows[1].y && m.rows[0].x >= m.rows[2].z ? 0
	                : m.rows[1].y >= m.rows[2].z                             ? 1
	                                                                         : 2;

	return vec3_unit(m.rows[row], vec3_axis(0));
}

/* The axes as rows. The thinnest way is the chief axis of the adjugate. */
static struct mat3
principal_axes(const struct vec3 *points, size_t count)
{
	const struct mat3 spread = covariance(points, count);
	const struct vec3 *rows = spread.rows, longest = chief_axis(spread);
	const struct vec3 thinnest =
		vec3_across(longest, chief_axis((struct mat3){{vec3_cross(rows[1], rows[2]),
	                                                       vec3_cross(rows[2], rows[0]),
	                                                       vec3_cross(rows[0], rows[1])}}));

	return (struct mat3){{longest, vec3_cross(thinnest, longest), thinnest}};
}

/* Along the longest edge. */
static struct mat3
triangle_axes(const struct vec3 corners[3])
{
	const struct vec3 u = vec3_sub(corners[1], corners[0]),
			  v = vec3_sub(corners[2], corners[1]), w = vec3_add(u, v);
	const struct vec3 longer = vec3_dot(u, u) > vec3_dot(v, v) ? u : v;
	const struct vec3 along =
		vec3_unit(vec3_dot(w, w) > vec3_dot(longer, longer) ? w : longer, vec3_axis(0));
	const struct vec3 normal = vec3_across(along, vec3_unit(vec3_cross(u, v), along));

	return (struct mat3){{along, vec3_cross(normal, along), normal}};
}

struct affine
obb_fit(const struct vec3 *points, size_t count)
{
	const struct mat3 axes = count == 3 ? triangle_axes(points) : principal_axes(points, count);
	struct vec3 low = mat3_apply(axes, points[0]), high = low;

	for (size_t i = 1; i < count; i++) {
		const struct vec3 at = mat3_apply(axes, points[i]);

		low = vec3(lesser(low.x, at.x), lesser(low.y, at.y), lesser(low.z, at.z));
		high = vec3(greater(high.x, at.x), greater(high.y, at.y), greater(high.z, at.z));
	}

	const struct vec3 half = vec3_scale(vec3_sub(high, low), 0.5);
	const double least = THINNEST * (half.x + half.y + half.z);
	const struct affine turn = {axes.rows[0], axes.rows[1], axes.rows[2], {0, 0, 0}};

	return (struct affine){vec3_scale(turn.x, greater(half.x, least)),
	                       vec3_scale(turn.y, greater(half.y, least)),
	                       vec3_scale(turn.z, greater(half.z, least)),
	                       affine_vector(&turn, vec3_add(low, half))};
}

/* The gap between the shadows of two boxes on a line. `edges` holds three of each. */
static double
gap_along(struct vec3 axis, struct vec3 apart, const struct vec3 edges[6])
{
	const double length = vec3_length(axis);
	double gap = fabs(vec3_dot(axis, apart));

	for (int i = 0; i < 6; i++)
		gap -= fabs(vec3_dot(axis, edges[i]));
	return length > 1e-150 ? gap / length : -INFINITY;
}

/*
 * The fifteen separating axes, and the line of centres, which tells most when they are far apart.
 */
double
obb_gap(const struct affine *a, const struct affine *b)
{
	const struct vec3 edges[6] = {a->x, a->y, a->z, b->x, b->y, b->z};
	const struct vec3 apart = vec3_sub(b->origin, a->origin);
	double gap = gap_along(apart, apart, edges);

	for (int i = 0; i < 6; i++)
		for (int j = 0; j < i; j++)
			gap = greater(gap, gap_along(vec3_cross(edges[i], edges[j]), apart, edges));
	return gap;
}

/* Gershgorin's bound on the eigenvalues of the map's square. */
double
obb_stretch(const struct affine *map)
{
	const double xy = fabs(vec3_dot(map->x, map->y)), yz = fabs(vec3_dot(map->y, map->z)),
		     zx = fabs(vec3_dot(map->z, map->x));

	return sqrt(greater(
		vec3_dot(map->x, map->x) + xy + zx,
		greater(vec3_dot(map->y, map->y) + xy + yz, vec3_dot(map->z, map->z) + yz + zx)));
}
