#include "convex/points.h"

#include "base/memory.h"

/* The cosines of the angles within which a face may soon lie flat, and within which it does. */
static const double NEARLY_FLAT = 0.995, FLAT = 0.999998;

/* The sine of the angle within which two lines lie side by side. */
static const double SIDE_BY_SIDE = 0.1;

/* As shares of the size of a solid: gaps that are as good as equal, and points that are one. */
static const double SAME_GAP = 1e-6, SAME_PLACE = 1e-4;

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

/* Gives the ends of the stretch over which two lines run side by side, if they do. */
static void
lay_on_line(struct points *points, const struct vec3 a[2], const struct vec3 b[2], struct vec3 up)
{
	const struct vec3 run = vec3_reject(vec3_sub(a[1], a[0]), up);
	const struct vec3 other = vec3_reject(vec3_sub(b[1], b[0]), up);
	const double square = vec3_dot(run, run), lengths = sqrt(square * vec3_dot(other, other));

	if (!(vec3_length(vec3_cross(run, other)) < SIDE_BY_SIDE * lengths))
		return;

	const double from = vec3_dot(vec3_sub(b[0], a[0]), run) / square;
	const double to = vec3_dot(vec3_sub(b[1], a[0]), run) / square;
	const double shares[] = {clamp(from, 0, 1), clamp(to, 0, 1)};

	for (int i = 0; i < 2 && shares[0] != shares[1]; i++) {
		const struct vec3 p = vec3_mix(a[0], a[1], shares[i]);
		const struct vec3 q = vec3_mix(b[0], b[1], (shares[i] - from) / (to - from));

		points->items[points->count++] =
			(struct contact_point){vec3_mix(p, q, 0.5), vec3_dot(vec3_sub(q, p), up)};
	}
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
			lay_on_line(points, first.corners, second.corners, normal);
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
	if (points_least_gap(points) > gap + SAME_GAP * size)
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

/* A point as seen along the normal. */
struct spot {
	double x, y;
};

static double
square_between(struct spot a, struct spot b)
{
	return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/* Twice the area, above 0 if they run anticlockwise. */
static double
area_of(struct spot a, struct spot b, struct spot c)
{
	return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static int
highest(const double *scores, int count)
{
	int best = 0;

	for (int i = 1; i < count; i++)
		best = scores[i] > scores[best] ? i : best;
	return best;
}

/* Picks the corners of a large quadrangle, or fewer if they are in line, and returns how many. */
static int
pick_outline(const struct spot *spots, int count, double least_length, int picks[4])
{
	double scores[POINTS_MOST];

	for (int i = 0; i < count; i++)
		scores[i] = spots[i].x;

	const struct spot a = spots[picks[0] = highest(scores, count)];

	for (int i = 0; i < count; i++)
		scores[i] = square_between(a, spots[i]);

	const struct spot b = spots[picks[1] = highest(scores, count)];
	const double length = sqrt(scores[picks[1]]), least_area = 10 * least_length * length;

	if (length <= least_length)
		return 1;
	for (int i = 0; i < count; i++)
		scores[i] = fabs(area_of(a, b, spots[i]));

	const struct spot c = spots[picks[2] = highest(scores, count)];
	const double outward = area_of(a, b, c) > 0 ? -1 : 1;

	if (scores[picks[2]] <= least_area)
		return 2;
	for (int i = 0; i < count; i++) {
		const double ab = outward * area_of(a, b, spots[i]);
		const double bc = outward * area_of(b, c, spots[i]);
		const double ca = outward * area_of(c, a, spots[i]);
		const double most = ab > bc ? ab : bc;

		scores[i] = most > ca ? most : ca;
	}
	picks[3] = highest(scores, count);
	return scores[picks[3]] > least_area ? 4 : 3;
}

/* If no pick is as deep as the deepest point, that joins them or takes the place of the nearest. */
static int
pick_deepest(const struct points *points, const struct spot *spots, double size, int picks[4],
             int count)
{
	int deepest = 0, nearest = 0;
	double least = INFINITY;

	for (int i = 1; i < points->count; i++)
		deepest = points->items[i].gap < points->items[deepest].gap ? i : deepest;
	for (int i = 0; i < count; i++) {
		const double square = square_between(spots[picks[i]], spots[deepest]);

		if (points->items[picks[i]].gap <= points->items[deepest].gap + SAME_GAP * size)
			return count;
		nearest = square < least ? i : nearest;
		least = square < least ? square : least;
	}
	if (count < PATCH_MOST_POINTS && sqrt(least) > 100 * SAME_PLACE * size)
		nearest = count++;
	picks[nearest] = deepest;
	return count;
}

/* The axes of the view are skew to the solid's own, so that its edges never tie. */
static void
project(struct spot *spots, const struct points *points, const struct solid *solid,
        struct vec3 normal)
{
	const struct vec3 skew = affine_vector(&solid->pose, vec3(0.67, 0.53, 0.41));
	const struct vec3 x = vec3_across(normal, skew), y = vec3_cross(normal, x);

	for (int i = 0; i < points->count; i++)
		spots[i] = (struct spot){vec3_dot(points->items[i].position, x),
		                         vec3_dot(points->items[i].position, y)};
}

void
points_thin(struct points *points, const struct solid *solid, struct vec3 normal)
{
	static const struct spot ways[] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
	                                   {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
	struct spot spots[POINTS_MOST];
	double scores[POINTS_MOST] = {0};
	bool is_kept[POINTS_MOST] = {false};
	int count = 0;

	project(spots, points, solid, normal);
	for (size_t way = 0; way < COUNT_OF(ways); way++) {
		for (int i = 0; i < points->count; i++)
			scores[i] = spots[i].x * ways[way].x + spots[i].y * ways[way].y;
		is_kept[highest(scores, points->count)] = true;
	}
	for (int i = 0; i < points->count; i++)
		scores[i] = -points->items[i].gap;
	is_kept[highest(scores, points->count)] = true;
	for (int i = 0; i < points->count; i++)
		if (is_kept[i])
			points->items[count++] = points->items[i];
	points->count = count;
}

bool
points_choose(struct points *points, const struct solid *solid, double margin, struct vec3 origin,
              struct contact_patch *patch)
{
	int picks[PATCH_MOST_POINTS] = {0}, count = 0;

	for (int i = 0; i < points->count; i++)
		if (points->items[i].gap <= margin)
			points->items[count++] = points->items[i];
	points->count = count;
	if (count > 1) {
		struct spot spots[POINTS_MOST];

		project(spots, points, solid, patch->normal);
		count = pick_outline(spots, count, SAME_PLACE * solid->size, picks);
		count = pick_deepest(points, spots, solid->size, picks, count);
	}
	for (int i = 0; i < count; i++) {
		const struct contact_point *point = &points->items[picks[i]];

		patch->points[i] =
			(struct contact_point){vec3_add(point->position, origin), point->gap};
	}
	patch->count = count;
	return count > 0;
}
