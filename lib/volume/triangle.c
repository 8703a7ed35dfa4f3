#include "volume/triangle.h"

#include "base/simd.h"
#include "geom/segment.h"

/* A triangle's plane. The normal is as long as twice the area. */
struct facing {
	const struct triangle *triangle;
	struct vec3 normal;
	double square; /* of the normal; 0 if the triangle is too thin for it to be trusted */
};

static const int next[3] = {1, 2, 0};

static inline double
square_of(struct vec3 v)
{
	return vec3_dot(v, v);
}

static inline struct facing
facing_of(const struct triangle *triangle)
{
	const struct vec3 u = vec3_sub(triangle->corners[1], triangle->corners[0]),
			  v = vec3_sub(triangle->corners[2], triangle->corners[0]);
	const struct vec3 normal = vec3_cross(u, v);
	const double square = square_of(normal);

	return (struct facing){triangle, normal,
	                       square > 1e-20 * square_of(u) * square_of(v) ? square : 0};
}

/* Times the length of the normal. */
static inline double
height_of(const struct facing *facing, struct vec3 point)
{
	return vec3_dot(facing->normal, vec3_sub(point, facing->triangle->corners[0]));
}

static bool
is_over(const struct facing *facing, struct vec3 point)
{
	const struct vec3 *corners = facing->triangle->corners;

	for (int i = 0; i < 3; i++)
		if (vec3_dot(facing->normal, vec3_normal(corners[i], corners[next[i]], point)) < 0)
			return false;
	return true;
}

/* Until the end of the search, the distance is held as its square. */
static inline void
consider(struct triangle_gap *best, struct vec3 on_a, struct vec3 on_b)
{
	const double square = square_of(vec3_sub(on_a, on_b));

	if (square < best->distance)
		*best = (struct triangle_gap){square, on_a, on_b};
}

/* Starts from the nearest points of the two lines, and clamps each to its edge in turn. */
static void
consider_edges(struct triangle_gap *best, struct vec3 a, struct vec3 u, struct vec3 b,
               struct vec3 v)
{
	const struct vec3 across = vec3_cross(u, v), apart = vec3_sub(b, a);
	const double square = square_of(across);
	const double guess =
		square > 0 ? clamp(vec3_dot(vec3_cross(apart, v), across) / square, 0, 1) : 0;
	const struct vec3 on_b =
		vec3_step(b, v, segment_share(v, vec3_sub(vec3_step(a, u, guess), b)));

	consider(best, vec3_step(a, u, segment_share(u, vec3_sub(on_b, a))), on_b);
}

/* The corners of `other` that are over the face, and its edges that go through it. */
static struct triangle_gap
face_gap(const struct triangle *face, const struct triangle *other)
{
	const struct facing facing = facing_of(face);
	struct triangle_gap best = {.distance = INFINITY};

	for (int i = 0; i < 3 && facing.square > 0; i++) {
		const struct vec3 from = other->corners[i], to = other->corners[next[i]];
		const double start = height_of(&facing, from), end = height_of(&facing, to);

		if (is_over(&facing, from))
			consider(&best, vec3_step(from, facing.normal, -start / facing.square),
			         from);
		if ((start < 0) == (end < 0))
			continue;

		const struct vec3 through = vec3_mix(from, to, start / (start - end));

		if (is_over(&facing, through))
			return (struct triangle_gap){0, through, through};
	}
	return best;
}

struct triangle_gap
triangles_gap(const struct triangle *a, const struct triangle *b)
{
	const struct triangle_gap turned = face_gap(b, a);
	struct triangle_gap best = face_gap(a, b);

	if (turned.distance < best.distance)
		best = (struct triangle_gap){turned.distance, turned.on_b, turned.on_a};
	for (int i = 0; i < 3 && best.distance > 0; i++)
		for (int j = 0; j < 3; j++)
			consider_edges(&best, a->corners[i],
			               vec3_sub(a->corners[next[i]], a->corners[i]), b->corners[j],
			               vec3_sub(b->corners[next[j]], b->corners[j]));
	best.distance = sqrt(best.distance);
	return best;
}

enum side { SIDE_CLEAR, SIDE_ACROSS, SIDE_UNSURE };

/* Where a triangle lies against a plane. If across it, `ends` are where its edges go through. */
ALWAYS_INLINE enum side
cut(const struct facing *facing, const struct triangle *other, double tolerance,
    struct vec3 ends[2])
{
	const struct vec3 *corners = other->corners;
	const double heights[3] = {height_of(facing, corners[0]), height_of(facing, corners[1]),
	                           height_of(facing, corners[2])};
	const double least = tolerance * tolerance * facing->square;
	const int above = (heights[0] > 0) + (heights[1] > 0) + (heights[2] > 0);

	if ((facing->square == 0) | (heights[0] * heights[0] <= least) |
	    (heights[1] * heights[1] <= least) | (heights[2] * heights[2] <= least))
		return SIDE_UNSURE;
	if (above == 0 || above == 3)
		return SIDE_CLEAR;

	const bool lone_above = above == 1;
	const int lone = ((heights[1] > 0) == lone_above) + 2 * ((heights[2] > 0) == lone_above);

	for (int end = 0, i = next[lone]; end < 2; end++, i = next[i])
		ends[end] = vec3_mix(corners[lone], corners[i],
		                     heights[lone] / (heights[lone] - heights[i]));
	return SIDE_ACROSS;
}

/* Whether a line in the plane of one triangle, along an edge, has the other well outside it. */
static bool
is_fenced_off(const struct facing *facing, const struct triangle *other, double tolerance)
{
	const struct vec3 *corners = facing->triangle->corners;

	for (int i = 0; i < 3; i++) {
		const struct vec3 out =
			vec3_cross(vec3_sub(corners[next[i]], corners[i]), facing->normal);
		const double gap = -triangle_reach(other, vec3_scale(out, -1)) -
		                   triangle_reach(facing->triangle, out);

		if (gap > 0 && gap * gap > tolerance * tolerance * square_of(out))
			return true;
	}
	return false;
}

/* Each cuts a span from the line where the planes meet, and those must overlap (Möller 1997). */
bool
triangles_touch(const struct triangle *a, const struct triangle *b, double tolerance)
{
	struct vec3 of_a[2], of_b[2];
	const struct facing facing_a = facing_of(a);
	const enum side side_b = cut(&facing_a, b, tolerance, of_b);

	if (side_b == SIDE_CLEAR)
		return false;

	const struct facing facing_b = facing_of(b);
	const enum side side_a = cut(&facing_b, a, tolerance, of_a);

	if (side_a == SIDE_CLEAR)
		return false;
	if (side_a == SIDE_ACROSS && side_b == SIDE_ACROSS) {
		const struct vec3 span = vec3_sub(of_a[1], of_a[0]);
		const double from = vec3_dot(vec3_sub(of_b[0], of_a[0]), span),
			     to = vec3_dot(vec3_sub(of_b[1], of_a[0]), span), end = square_of(span);
		const double early = from > to ? -from : -to, late = (from < to ? from : to) - end;
		const double gap = early > late ? early : late; /* times the length of the span */

		if (gap < 0)
			return true;
		if (gap * gap > 1e6 * tolerance * tolerance * end)
			return false;
	}
	return !is_fenced_off(&facing_a, b, tolerance) && !is_fenced_off(&facing_b, a, tolerance) &&
	       triangles_gap(a, b).distance <= tolerance;
}

static bool
is_seam(const struct triangle *triangle, double weld)
{
	const struct vec3 *corners = triangle->corners;
	const double sides = square_of(vec3_sub(corners[1], corners[0])) +
	                     square_of(vec3_sub(corners[2], corners[0]));

	return facing_of(triangle).square <= weld * weld * sides;
}

/* Two that share one corner meet elsewhere only if the far edge of one touches the other. */
static bool
far_edge_touches(const struct triangle *a, int shared, const struct triangle *b, double tolerance,
                 struct vec3 *where)
{
	const struct vec3 from = a->corners[next[shared]], to = a->corners[next[next[shared]]];
	const struct triangle edge = {{from, to, to}};

	if (!triangles_touch(b, &edge, tolerance))
		return false;
	*where = triangles_gap(&edge, b).on_a;
	return true;
}

/* Two that share an edge meet elsewhere only if one is folded flat upon the other. */
static bool
is_folded(const struct triangle *a, int free_a, struct vec3 free_b, double tolerance,
          struct vec3 *where)
{
	const struct facing facing = facing_of(a);
	const struct vec3 from = a->corners[next[free_a]], to = a->corners[next[next[free_a]]];
	const struct vec3 inward = vec3_cross(facing.normal, vec3_sub(to, from));
	const double height = height_of(&facing, free_b);

	*where = vec3_mix(from, to, 0.5);
	return vec3_dot(inward, vec3_sub(free_b, from)) > 0 &&
	       height * height <= tolerance * tolerance * facing.square;
}

enum kinship
triangles_kinship(const struct triangle *a, const struct triangle *b, double weld, double tolerance,
                  struct vec3 *where)
{
	int shared = 0, sum_a = 0, sum_b = 0; /* of the numbers of the shared corners */

	if (is_seam(a, weld) || is_seam(b, weld))
		return KIN_NEIGHBOURS;
	for (int i = 0; i < 3; i++)
		for (int j = 0; j < 3; j++)
			if (square_of(vec3_sub(a->corners[i], b->corners[j])) <= weld * weld) {
				shared++;
				sum_a += i;
				sum_b += j;
			}
	*where = a->corners[0];
	if (shared == 0)
		return KIN_STRANGERS;
	if (shared == 1)
		return far_edge_touches(a, sum_a, b, tolerance, where) ||
		                       far_edge_touches(b, sum_b, a, tolerance, where)
		               ? KIN_CROSSED
		               : KIN_NEIGHBOURS;
	return shared > 2 || is_folded(a, (6 - sum_a) % 3, b->corners[(6 - sum_b) % 3], tolerance,
	                               where)
	               ? KIN_CROSSED
	               : KIN_NEIGHBOURS;
}
