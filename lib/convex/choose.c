/* The choice of the few points that will do for them all. */
#include "convex/points.h"

#include "base/memory.h"

/* As a share of the size of a solid, how near points are that count as one. */
static const double SAME_PLACE = 1e-4;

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

/* The leftmost, which stays put when the first pick moves, unless another is much further. */
static int
pick_opposite(const struct spot *spots, int count, struct spot first)
{
	int left = 0, far = 0;

	for (int i = 1; i < count; i++) {
		left = spots[i].x < spots[left].x ? i : left;
		far = square_between(first, spots[i]) > square_between(first, spots[far]) ? i : far;
	}
	return 2 * square_between(first, spots[left]) >= square_between(first, spots[far]) ? left
	                                                                                   : far;
}

/* Picks the corners of a large quadrangle, or fewer if they are in line, and returns how many. */
static int
pick_outline(const struct spot *spots, int count, double least_length, int picks[4])
{
	double scores[POINTS_MOST];

	for (int i = 0; i < count; i++)
		scores[i] = spots[i].x;

	const struct spot a = spots[picks[0] = highest(scores, count)];
	const struct spot b = spots[picks[1] = pick_opposite(spots, count, a)];
	const double length = sqrt(square_between(a, b)), least_area = 10 * least_length * length;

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

		if (points->items[picks[i]].gap <=
		    points->items[deepest].gap + POINTS_SAME_GAP * size)
			return count;
		nearest = square < least ? i : nearest;
		least = square < least ? square : least;
	}
	if (count < PATCH_MOST_POINTS && sqrt(least) > 100 * SAME_PLACE * size)
		nearest = count++;
	picks[nearest] = deepest;
	return count;
}

/*
 * The view is skew to the solid's axes, so that edges never tie, and true to the corners of a rim.
 */
static void
project(struct spot *spots, const struct points *points, const struct solid *solid,
        struct vec3 normal)
{
	const struct vec3 skew = affine_vector(&solid->pose, vec3(0.92388, 0.6, 0.38268));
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

void
points_choose(struct points *points, const struct solid *solid, struct vec3 normal, double margin)
{
	struct spot spots[POINTS_MOST];
	struct contact_point chosen[PATCH_MOST_POINTS];
	int picks[PATCH_MOST_POINTS], count = 0;

	for (int i = 0; i < points->count; i++)
		if (points->items[i].gap <= margin)
			points->items[count++] = points->items[i];
	points->count = count;
	if (count < 2)
		return;
	project(spots, points, solid, normal);
	count = pick_outline(spots, count, SAME_PLACE * solid->size, picks);
	count = pick_deepest(points, spots, solid->size, picks, count);
	for (int i = 0; i < count; i++)
		chosen[i] = points->items[picks[i]];
	for (int i = 0; i < count; i++)
		points->items[i] = chosen[i];
	points->count = count;
}
