#include "fit/spanning.h"

#include "anim/anatomy.h"

/* As shares of the size. */
#define ROUNDING 1e-6     /* of a distance */
#define STILL 1e-5        /* a point that travels less never moves */
#define EXACT 5e-4        /* a span that drifts less is a bone, however exact the others are */
#define LOOSE 0.025       /* one that drifts more parts two figures */
#define LONGEST_BONE 0.45 /* and so does a longer one that drifts at all */

struct vertex {
	bool is_free; /* it is yet to be joined */
	double cost;  /* of the cheapest link to the tree */
	struct anatomy anatomy;
	double reaches[3]; /* the longest ways from it that start with different links */
};

struct forest {
	const struct spacing *spacing;
	struct strut *struts;
	struct vertex *vertices;
};

static bool
is_still(const struct spacing *spacing, int point)
{
	return spacing->points[point].travel < STILL * spacing->size;
}

/* Such markers are joined only if no joint was found between their parts. */
static bool
are_on_other_parts(const struct cloud *cloud, int a, int b)
{
	return cloud->points.items[a].parts[0] > 0 && cloud->points.items[b].parts[0] > 0 &&
	       !cloud_share_part(cloud, a, b);
}

/*
 * Of spans that are as steady as each other, to within the noise, the shortest is the bone. Little
 * is proved by points that are seldom seen together, or that both stand still, as two feet may.
 */
static double
link_cost(const struct forest *forest, int a, int b)
{
	const struct spacing *spacing = forest->spacing;
	const struct span *span = spacing_span(spacing, a, b);
	const enum side one = forest->vertices[a].anatomy.side;
	const enum side other = forest->vertices[b].anatomy.side;
	const double doubt = spacing->spread + 2e-5 * spacing->size;
	const long fewest = spacing->points[a].seen < spacing->points[b].seen
	                            ? spacing->points[a].seen
	                            : spacing->points[b].seen;
	double cost = fmax(span->drift, span->spread - 1.5 * spacing->spread) +
	              3 * doubt * span->length / spacing->size;

	if (span->count == 0)
		return INFINITY;
	if (are_on_other_parts(spacing->cloud, a, b))
		cost += LOOSE * spacing->size;
	if (8 * span->count < fewest)
		cost += LOOSE * spacing->size;
	if (is_still(spacing, a) && is_still(spacing, b))
		cost += 3 * doubt;
	if (one != other && one != SIDE_MIDDLE && other != SIDE_MIDDLE)
		cost += 3 * doubt;
	return cost;
}

static void
set_twins_aside(const struct forest *forest)
{
	for (int i = 0; i < forest->spacing->count; i++) {
		struct vertex *vertex = &forest->vertices[i];

		vertex->is_free = forest->spacing->points[i].seen > 0;
		vertex->cost = INFINITY;
		for (int twin = 0; twin < i && vertex->is_free; twin++)
			if (forest->vertices[twin].is_free &&
			    spacing_coincide(forest->spacing, i, twin)) {
				forest->struts[i].parent = twin;
				vertex->is_free = false;
			}
	}
}

/* Prim's method. */
static void
grow(const struct forest *forest)
{
	struct vertex *vertices = forest->vertices;

	for (;;) {
		int next = NO_POINT;

		for (int i = 0; i < forest->spacing->count; i++)
			if (vertices[i].is_free &&
			    (next == NO_POINT || vertices[i].cost < vertices[next].cost))
				next = i;
		if (next == NO_POINT)
			return;
		vertices[next].is_free = false;
		for (int i = 0; i < forest->spacing->count; i++) {
			const double cost = link_cost(forest, i, next);

			if (vertices[i].is_free && cost < vertices[i].cost) {
				vertices[i].cost = cost;
				forest->struts[i].parent = next;
			}
		}
	}
}

static const struct span *
span_above(const struct forest *forest, int point)
{
	const int parent = forest->struts[point].parent;

	return parent == NO_STRUT ? NULL : spacing_span(forest->spacing, point, parent);
}

static bool
is_lone_mark(const struct forest *forest, int point)
{
	int links = forest->struts[point].parent != NO_STRUT;

	for (int i = 0; i < forest->spacing->count; i++)
		links += forest->struts[i].parent == point;
	return links == 1 && (is_still(forest->spacing, point) ||
	                      forest->vertices[point].anatomy.part == PART_ROOT);
}

/* A link that is far less steady than is usual is cut, or else is left to stretch. */
static void
judge_link(const struct forest *forest, int point, double usual)
{
	const double size = forest->spacing->size;
	const struct span *span = span_above(forest, point);
	struct strut *strut = &forest->struts[point];
	const bool to_mark = is_lone_mark(forest, point) || is_lone_mark(forest, strut->parent);
	const bool is_marker = forest->spacing->cloud->points.items[point].parts[0] > 0;
	const bool is_loose = span->drift > LOOSE * size + 2 * forest->spacing->spread;
	const bool is_odd = to_mark ? span->spread > ROUNDING * size + 5 * usual
	                            : span->drift > EXACT * size + 5 * usual;

	strut->roams = is_odd && !is_marker;
	if (is_loose || (is_odd && (to_mark || span->length > LONGEST_BONE * size)))
		strut->parent = NO_STRUT;
}

static bool
cut_loose_links(const struct forest *forest, struct error *err)
{
	double *spreads = memory_new((size_t)forest->spacing->count, sizeof *spreads, err);
	size_t count = 0;

	if (!spreads)
		return false;
	for (int i = 0; i < forest->spacing->count; i++)
		if (span_above(forest, i))
			spreads[count++] = span_above(forest, i)->spread;
	const double usual = spacing_quantile(spreads, count, 0.8);
	for (int i = 0; i < forest->spacing->count; i++)
		if (span_above(forest, i))
			judge_link(forest, i, usual);
	free(spreads);
	return true;
}

/* Notes a way from a vertex, keeping the three longest. */
static void
offer_reach(struct vertex *vertex, double reach)
{
	for (int i = 0; i < 3; i++) {
		const double shorter = fmin(reach, vertex->reaches[i]);

		vertex->reaches[i] = fmax(reach, vertex->reaches[i]);
		reach = shorter;
	}
}

static void
reach_down(const struct forest *forest, int point)
{
	for (int i = 0; i < forest->spacing->count; i++)
		if (forest->struts[i].parent == point) {
			reach_down(forest, i);
			offer_reach(&forest->vertices[point],
			            span_above(forest, i)->length + forest->vertices[i].reaches[0]);
		}
}

/* A pelvis has three long ways from it: two legs and a trunk. A chain hangs from its calm end. */
static bool
is_better_root(const struct forest *forest, int point, int best)
{
	const struct vertex *own = &forest->vertices[point], *other = &forest->vertices[best];

	if ((own->anatomy.part == PART_PELVIS) != (other->anatomy.part == PART_PELVIS))
		return own->anatomy.part == PART_PELVIS;
	if (own->reaches[2] != other->reaches[2])
		return own->reaches[2] > other->reaches[2];
	if ((own->reaches[1] == 0) != (other->reaches[1] == 0))
		return own->reaches[1] == 0;
	return forest->spacing->points[point].travel <
	       forest->spacing->points[best].travel - STILL * forest->spacing->size;
}

/* Adds the ways that lead upward, and so finds the best root at or under a point. */
static int
find_root(const struct forest *forest, int point, int best)
{
	const double *reaches = forest->vertices[point].reaches;

	if (is_better_root(forest, point, best))
		best = point;
	for (int i = 0; i < forest->spacing->count; i++) {
		if (forest->struts[i].parent != point || span_above(forest, i)->length == 0)
			continue;
		const double length = span_above(forest, i)->length;
		const bool is_longest = length + forest->vertices[i].reaches[0] == reaches[0];

		offer_reach(&forest->vertices[i], length + reaches[is_longest]);
		best = find_root(forest, i, best);
	}
	return best;
}

static void
hang_from(struct strut *struts, int root)
{
	int parent = NO_STRUT;
	bool roams = true;

	for (int at = root; at != NO_STRUT;) {
		const struct strut old = struts[at];

		struts[at].parent = parent;
		struts[at].roams = roams;
		roams = old.roams;
		parent = at;
		at = old.parent;
	}
}

static void
choose_roots(const struct forest *forest)
{
	for (int i = 0; i < forest->spacing->count; i++)
		forest->vertices[i].is_free = forest->struts[i].parent == NO_STRUT;
	for (int i = 0; i < forest->spacing->count; i++)
		if (forest->vertices[i].is_free) {
			reach_down(forest, i);
			hang_from(forest->struts, find_root(forest, i, i));
		}
}

bool
spanning_join(struct armature *armature, const struct cloud *cloud, const struct spacing *spacing,
              struct error *err)
{
	const struct forest forest = {
		spacing, armature->struts.items,
		memory_new(cloud->points.count, sizeof *forest.vertices, err)};

	if (!forest.vertices)
		return false;
	for (int i = 0; i < spacing->count; i++) {
		struct anatomy *anatomy = &forest.vertices[i].anatomy;

		if (cloud->points.items[i].name)
			*anatomy = anatomy_of(cloud->points.items[i].name);
		if (anatomy->side != SIDE_MIDDLE || cloud->points.items[i].parts[0] > 0)
			anatomy->part = PART_UNKNOWN;
	}
	set_twins_aside(&forest);
	grow(&forest);
	if (cut_loose_links(&forest, err))
		choose_roots(&forest);
	free(forest.vertices);
	return !error_failed(err);
}
