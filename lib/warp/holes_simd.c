/*
 * A hole is what something near had hidden, so it is filled from its far side. Each pixel takes the
 * mean of a wedge of that side, which widens with its distance, so that nothing is drawn out in
 * streaks.
 */
#include "math/lanes.h"
#include "warp/canvas.h"

/* The wedge's half width for each pixel into the hole, and its most, as a share of the view's
 * height. */
#define WIDENING 1.2f
#define WIDEST 0.04

/* The least that a direction counts, if the parallax is across it. */
#define ACROSS 0.03f

/* A run of holes in a row or a column. */
struct gap {
	const struct canvas *canvas;
	int axis, line;
	int first, end;
	float trust;
};

/* NEARNESS_NONE outside the view. */
static float
nearness_at(const struct gap *gap, int along, int line)
{
	const struct plane *plane = &gap->canvas->nearness;
	const int x = gap->axis ? line : along, y = gap->axis ? along : line;

	return x >= 0 && x < plane->width && y >= 0 && y < plane->height ? plane_row(plane, y)[x]
	                                                                 : NEARNESS_NONE;
}

static quartet *
color_at(const struct gap *gap, int along, int line)
{
	return gap->axis ? canvas_row(gap->canvas, along) + line
	                 : canvas_row(gap->canvas, line) + along;
}

struct wedge {
	int edge, inward;
	float nearness;
	int reach;
	quartet sum;
	float count;
};

/* Takes in a pixel of that surface on either side, from further back if the hole's edge slants. */
static void
widen(struct wedge *wedge, const struct gap *gap)
{
	wedge->reach++;
	for (int line = gap->line - wedge->reach; line <= gap->line + wedge->reach;
	     line += 2 * wedge->reach)
		for (int back = 0; back <= 2 * wedge->reach; back += back + 1) {
			const int along = wedge->edge - wedge->inward * back;
			const float nearness = nearness_at(gap, along, line);

			if (nearness > NEARNESS_NONE &&
			    nearness <= wedge->nearness + 2 * gap->canvas->step) {
				wedge->sum += *color_at(gap, along, line);
				wedge->count++;
				break;
			}
		}
}

static void
spread(const struct gap *gap, int edge, int inward)
{
	const struct plane *weights = &gap->canvas->weights;
	const int widest = 2 + (int)(WIDEST * weights->height);
	struct wedge wedge = {
		edge, inward, nearness_at(gap, edge, gap->line), 0, *color_at(gap, edge, gap->line),
		1};

	for (int distance = 1; distance <= gap->end - gap->first; distance++) {
		const int along = edge + inward * distance;
		const float weight = gap->trust / (float)distance;

		while (wedge.reach < widest && (float)wedge.reach < WIDENING * (float)distance)
			widen(&wedge, gap);
		*color_at(gap, along, gap->line) += wedge.sum * (weight / wedge.count);
		*(gap->axis ? plane_row(weights, along) + gap->line
		            : plane_row(weights, gap->line) + along) += weight;
	}
}

static void
fill_gap(struct gap gap)
{
	const float before = nearness_at(&gap, gap.first - 1, gap.line),
		    after = nearness_at(&gap, gap.end, gap.line), step = gap.canvas->step;
	float way[2];

	canvas_parallax(gap.canvas, gap.axis ? gap.line : gap.first,
	                gap.axis ? gap.first : gap.line, way);
	gap.trust = ACROSS +
	            way[gap.axis] * way[gap.axis] / (way[0] * way[0] + way[1] * way[1] + 1e-30f);
	if (before > NEARNESS_NONE && (after == NEARNESS_NONE || before <= after + step))
		spread(&gap, gap.first - 1, 1);
	if (after > NEARNESS_NONE && (before == NEARNESS_NONE || after <= before + step))
		spread(&gap, gap.end, -1);
}

/* From this pixel on; if there is none, the width or more. */
static int
next_hole(const float *row, int x, int width)
{
	for (; x < width; x += LANES) {
		const ints holes = lanes_load(row + x) == NEARNESS_NONE;

		if (lanes_any(holes))
			return x + lanes_first(holes);
	}
	return width;
}

/* Blending has left holes black. */
static void
fill_row(const void *context, int y)
{
	const struct canvas *canvas = context;
	const float *row = plane_row(&canvas->nearness, y);

	for (int x = next_hole(row, 0, canvas->nearness.width); x < canvas->nearness.width;
	     x = next_hole(row, x, canvas->nearness.width)) {
		const int first = x;

		for (; x < canvas->nearness.width && row[x] == NEARNESS_NONE; x++)
			plane_row(&canvas->weights, y)[x] = 0;
		fill_gap((struct gap){.canvas = canvas, .line = y, .first = first, .end = x});
	}
}

/* Those columns whose gaps start in this row. */
static void
fill_columns(const void *context, int y)
{
	const struct canvas *canvas = context;
	const struct plane *nearness = &canvas->nearness;
	const float *row = plane_row(nearness, y);

	for (int x = next_hole(row, 0, nearness->width); x < nearness->width;
	     x = next_hole(row, x + 1, nearness->width)) {
		int end = y;

		if (y > 0 && row[x - nearness->stride] == NEARNESS_NONE)
			continue;
		while (end < nearness->height && plane_row(nearness, end)[x] == NEARNESS_NONE)
			end++;
		fill_gap((struct gap){
			.canvas = canvas, .axis = 1, .line = x, .first = y, .end = end});
		for (int i = y; i < end; i++)
			canvas_row(canvas, i)[x] /= plane_row(&canvas->weights, i)[x] + 1e-30f;
	}
}

static bool
is_blank(const struct canvas *canvas, int x, int y)
{
	return plane_row(&canvas->nearness, y)[x] == NEARNESS_NONE &&
	       plane_row(&canvas->weights, y)[x] == 0;
}

/* In a corner, a pixel's row and column may both be empty. It takes after the nearest in its row.
 */
static void
fill_corners(const void *context, int y)
{
	const struct canvas *canvas = context;
	const int width = canvas->nearness.width;
	quartet *row = canvas_row(canvas, y);
	int first = 0;

	if (plane_row(&canvas->nearness, y)[width / 2] != NEARNESS_NONE)
		return;
	while (first < width && is_blank(canvas, first, y))
		first++;
	for (int x = 0; x < width; x++)
		if (is_blank(canvas, x, y))
			row[x] = first == width ? (quartet){0, 0, 0, 1}
			                        : row[x < first ? first : x - 1];
}

bool
SIMD(canvas_fill)(struct canvas *canvas, struct error *err)
{
	const int height = canvas->nearness.height;

	if (!planes_resize(&canvas->weights, 1, canvas->nearness.width, height, err))
		return false;
	each_row(canvas->threads, height, fill_row, canvas);
	each_row(canvas->threads, height, fill_columns, canvas);
	each_row(canvas->threads, height, fill_corners, canvas);
	return true;
}
