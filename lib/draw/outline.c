/*
 * Each row of pixels is cut by many level lines. The stretches of a line that the outline winds
 * around are added to the row with their exact ends.
 */
#include "draw/outline.h"

#include "math/order.h"
#include "math/vec3.h"

enum { LINES_PER_ROW = 32, MOST_CAP_STEPS = 256 };

/* Twice the area, with a sign for the way round. */
static double
signed_area(const struct point *corners, size_t count)
{
	double area = 0;

	for (size_t i = 0; i < count; i++) {
		const struct point a = corners[i], b = corners[(i + 1) % count];

		area += (a.x - b.x) * (a.y + b.y);
	}
	return area;
}

bool
outline_add_polygon(struct outline *outline, const struct point *corners, size_t count,
                    struct error *err)
{
	const double area = signed_area(corners, count);
	const int sense = area < 0 ? -1 : 1; /* or opposite shapes would cancel where they meet */

	for (size_t i = 0; i < count && isfinite(area); i++) {
		const struct point a = corners[i], b = corners[(i + 1) % count];
		const struct outline_edge edge = a.y < b.y ? (struct outline_edge){a, b, sense}
		                                           : (struct outline_edge){b, a, -sense};

		if (a.y != b.y && !list_push(&outline->edges, edge, err))
			return false;
	}
	return true;
}

bool
outline_add_line(struct outline *outline, struct point from, struct point to, double width,
                 struct error *err)
{
	if (!(width > 0))
		return true;
	const size_t steps = (size_t)fmin(4 + 5 * sqrt(width), MOST_CAP_STEPS);
	const double side = atan2(to.y - from.y, to.x - from.x) - M_PI / 2, turn = M_PI / steps;
	const double bulge = sqrt(turn / sin(turn)); /* gives chords the area of their arcs */
	struct point corners[2 * (MOST_CAP_STEPS + 1)] = {0};

	for (size_t i = 0; i <= steps; i++) {
		const double radius = width / 2 * (i > 0 && i < steps ? bulge : 1);
		const double x = radius * cos(side + i * turn), y = radius * sin(side + i * turn);

		corners[i] = (struct point){to.x + x, to.y + y};
		corners[steps + 1 + i] = (struct point){from.x - x, from.y - y};
	}
	return outline_add_polygon(outline, corners, 2 * (steps + 1), err);
}

struct crossing {
	double x;
	int winding;
};

struct scan {
	struct pixel_box box;
	struct outline_edge *edges; /* those that reach into the row */
	size_t edge_count;
	struct crossing *crossings;
	double *changes; /* by how much each pixel's coverage exceeds that of the one before */
};

static int
compare_crossings(const void *first, const void *second)
{
	const struct crossing *a = first, *b = second;

	return ORDER(a->x, b->x);
}

static void
add_change(struct scan *scan, double x, double amount)
{
	const double place = clamp(x, scan->box.left, scan->box.right) - scan->box.left;
	const size_t pixel = (size_t)place;

	scan->changes[pixel] += amount * ((double)pixel + 1 - place);
	scan->changes[pixel + 1] += amount * (place - (double)pixel);
}

static void
scan_line(struct scan *scan, double y)
{
	size_t count = 0;
	int winding = 0;

	for (size_t i = 0; i < scan->edge_count; i++) {
		const struct point a = scan->edges[i].top, b = scan->edges[i].bottom;

		if (a.y <= y && y < b.y)
			scan->crossings[count++] =
				(struct crossing){a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x),
			                          scan->edges[i].winding};
	}
	qsort(scan->crossings, count, sizeof *scan->crossings, compare_crossings);
	for (size_t i = 0; i < count; i++) {
		const bool was_inside = winding != 0;

		winding += scan->crossings[i].winding;
		if (was_inside != (winding != 0))
			add_change(scan, scan->crossings[i].x,
			           (was_inside ? -1.0 : 1.0) / LINES_PER_ROW);
	}
}

static void
scan_row(struct scan *scan, const struct outline *outline, int y, outline_visitor *visit,
         void *context)
{
	const double nothing = 1e-9;
	double coverage = 0;

	scan->edge_count = 0;
	for (size_t i = 0; i < outline->edges.count; i++)
		if (outline->edges.items[i].top.y < y + 1 && outline->edges.items[i].bottom.y > y)
			scan->edges[scan->edge_count++] = outline->edges.items[i];
	for (int line = 0; line < LINES_PER_ROW; line++)
		scan_line(scan, y + (line + 0.5) / LINES_PER_ROW);
	for (int x = scan->box.left; x < scan->box.right; x++) {
		coverage += scan->changes[x - scan->box.left];
		scan->changes[x - scan->box.left] = 0;
		if (coverage > nothing)
			visit(context, x, y, coverage < 1 - nothing ? coverage : 1);
	}
}

/* The part of the box that the outline reaches. */
static struct pixel_box
trim(struct pixel_box box, const struct outline *outline)
{
	struct point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};

	for (size_t i = 0; i < outline->edges.count; i++) {
		const struct point a = outline->edges.items[i].top,
				   b = outline->edges.items[i].bottom;

		low = (struct point){fmin(low.x, fmin(a.x, b.x)), fmin(low.y, a.y)};
		high = (struct point){fmax(high.x, fmax(a.x, b.x)), fmax(high.y, b.y)};
	}
	return (struct pixel_box){(int)clamp(floor(low.x), box.left, box.right),
	                          (int)clamp(floor(low.y), box.top, box.bottom),
	                          (int)clamp(ceil(high.x), box.left, box.right),
	                          (int)clamp(ceil(high.y), box.top, box.bottom)};
}

bool
outline_scan(const struct outline *outline, struct pixel_box box, outline_visitor *visit,
             void *context, struct error *err)
{
	struct scan scan = {.box = trim(box, outline)};

	if (scan.box.left >= scan.box.right)
		return true;
	scan.edges = memory_new(outline->edges.count, sizeof *scan.edges, err);
	scan.crossings = memory_new(outline->edges.count, sizeof *scan.crossings, err);
	scan.changes =
		memory_new((size_t)(scan.box.right - scan.box.left) + 2, sizeof *scan.changes, err);
	const bool has_room = scan.edges && scan.crossings && scan.changes;

	for (int y = scan.box.top; y < scan.box.bottom && has_room; y++)
		scan_row(&scan, outline, y, visit, context);
	free(scan.edges);
	free(scan.crossings);
	free(scan.changes);
	return has_room;
}

void
outline_free(struct outline *outline)
{
	list_free(&outline->edges);
}
