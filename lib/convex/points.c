#include "convex/points.h"

/* The cosines of the angles within which a face may soon lie flat, and within which it does. */
static const double NEARLY_FLAT = 0.995, FLAT = 0.999998;

/* The sine of the angle within which two lines lie side by side. */
static const double SIDE_BY_SIDE = 0.1;

/* Keeps what is behind a plane of a point, a line or a polygon, and returns the new count. */
static int
clip(struct vec3 *to, const struct vec3 *from, int count, struct vec3 normal, double level)
{
	struct vec3 last = from[count - 1];
	double before = vec3_dot(last, normal) - level;
	int kept = 0;

	for (int i = 0; i < count && kept < POINTS_MOST - 2; i++) {
		const double here = vec3_dot(from[i], normal) - level;

		if ((here > 0) != (before > 0) && (count > 2 || i > 0))
			to[kept++] = vec3_mix(last, from[i], before / (before - here));
		if (here <= 0)
			to[kept++] = from[i];
		last = from[i];
		before = here;
	}
	return kept;
}

/* `up` leaves the polygon `base`. */
static void
lay_on_face(struct points *points, const struct feature *base, const struct feature *other,
            struct vec3 up)
{
	struct vec3 buffers[2][POINTS_MOST], last = base->corners[base->count - 1];
	const struct vec3 *corners = other->corners;
	const double stretch = 1 / vec3_dot(base->normal, up);
	int count = other->count;

	for (int i = 0; i < base->count && count > 0; i++) {
		const struct vec3 out = vec3_cross(vec3_sub(base->corners[i], last), up);

		/* What is right on the edge between two faces must not slip through. */
		const double level = vec3_dot(out, last) + 1e-10 * vec3_dot(out, out);

		count = clip(buffers[i & 1], corners, count, out, level);
		corners = buffers[i & 1];
		last = base->corners[i];
	}
	for (int i = 0; i < count; i++) {
		const double gap = vec3_dot(vec3_sub(corners[i], last), base->normal) * stretch;

		points->items[i] = (struct contact_point){vec3_step(corners[i], up, -gap / 2), gap};
	}
	points->count = count;
}

/* Gives the ends of the stretch over which two lines run side by side, within `width`. */
static void
lay_on_line(struct points *points, const struct vec3 a[2], const struct vec3 b[2], struct vec3 up,
            double width)
{
	const struct vec3 none = {0, 0, 0}, edge = vec3_sub(a[1], a[0]);
	const struct vec3 run = vec3_unit(vec3_reject(edge, up), none), side = vec3_cross(run, up);
	const struct vec3 other = vec3_sub(b[1], b[0]);
	const struct vec3 walls[] = {run, vec3_negate(run), side, vec3_negate(side)};
	const double length = vec3_dot(edge, run), offsets[] = {length, 0, width, width};
	struct vec3 ends[2][POINTS_MOST] = {{b[0], b[1]}};
	int count = 2;

	if (!(fabs(vec3_dot(other, side)) < SIDE_BY_SIDE * fabs(vec3_dot(other, run))))
		return;
	for (int i = 0; i < 4 && count > 0; i++)
		count = clip(ends[~i & 1], ends[i & 1], count, walls[i],
		             vec3_dot(walls[i], a[0]) + offsets[i]);
	for (int i = 0; i < count; i++) {
		const struct vec3 q = ends[0][i];
		const struct vec3 p =
			vec3_step(a[0], edge, vec3_dot(vec3_sub(q, a[0]), run) / length);

		points->items[points->count++] =
			(struct contact_point){vec3_mix(p, q, 0.5), vec3_dot(vec3_sub(q, p), up)};
	}
}

/* How far apart lines may run and still be one upon the other. */
static double
line_width(const struct solid *a, const struct solid *b)
{
	return 0.05 * fmin(a->convex ? a->convex->thickness : INFINITY, b->convex->thickness);
}

static double
flatness(const struct feature *feature, struct vec3 direction)
{
	return feature->count > 2 ? vec3_dot(feature->normal, direction) : 0;
}

/* A face whose flatness is above `snap` lends its own normal, which is returned. */
static struct vec3
lay_together(struct points *points, const struct solid *a, const struct solid *b,
             struct vec3 normal, double snap)
{
	const struct vec3 back = vec3_negate(normal);
	struct feature first, second;

	feature_find(&first, a, normal);
	feature_find(&second, b, back);

	const double flat_a = flatness(&first, normal), flat_b = flatness(&second, back);

	points->count = 0;
	if (flat_a > NEARLY_FLAT && (flat_a >= flat_b || flat_a > snap)) {
		normal = flat_a > snap ? first.normal : normal;
		lay_on_face(points, &first, &second, normal);
	} else if (flat_b > NEARLY_FLAT) {
		normal = flat_b > snap ? vec3_negate(second.normal) : normal;
		lay_on_face(points, &second, &first, vec3_negate(normal));
	} else {
		feature_narrow(&first, normal);
		feature_narrow(&second, back);
		if (first.count == 2 && second.count == 2)
			lay_on_line(points, first.corners, second.corners, normal,
			            line_width(a, b));
	}
	return normal;
}

void
points_along(struct points *points, const struct solid *a, const struct solid *b,
             struct vec3 normal)
{
	lay_together(points, a, b, normal, INFINITY);
}

struct vec3
points_around(struct points *points, const struct solid *a, const struct solid *b,
              const struct separation *separation)
{
	const double size = a->size < b->size ? a->size : b->size, gap = separation->gap;
	struct vec3 normal = separation->normal;

	points->count = 0;
	if (!solid_is(a, CONVEX_SPHERE) && !solid_is(b, CONVEX_SPHERE))
		normal = lay_together(points, a, b, normal,
		                      fabs(gap) < 0.05 * size ? FLAT : INFINITY);
	if (points_least_gap(points) > gap + POINTS_SAME_GAP * size)
		points->items[points->count++] = (struct contact_point){
			vec3_step(separation->on_a, separation->normal, gap / 2), gap};
	return normal;
}

double
points_least_gap(const struct points *points)
{
	double least = INFINITY;

	for (int i = 0; i < points->count; i++)
		least = points->items[i].gap < least ? points->items[i].gap : least;
	return least;
}
