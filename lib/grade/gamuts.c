#include "grade/gamuts.h"

#include <stdio.h>
#include <string.h>

#include "base/path.h"
#include "color/solid.h"
#include "draw/font.h"
#include "grade/meter.h"

static void
name_gamut(struct gamut *gamut, const struct color_space *space, const char *typed, size_t index)
{
	static const char *const titles[][2] = {
		{"srgb", "sRGB"},         {"linear", "Rec. 709"}, {"p3", "Display P3"},
		{"rec2020", "Rec. 2020"}, {"adobe", "Adobe RGB"}, {"acescg", "ACEScg"},
	};

	if (space->profile)
		snprintf(gamut->label, sizeof gamut->label, "%s", path_base(typed));
	else
		snprintf(gamut->label, sizeof gamut->label, "Gamut %zu", index + 1);
	for (size_t i = 0; i < COUNT_OF(titles); i++)
		if (strcmp(space->name, titles[i][0]) == 0)
			snprintf(gamut->label, sizeof gamut->label, "%s", titles[i][1]);
}

static bool
resolve(struct gamut *gamut, const char *wish, size_t index, struct error *err)
{
	const char *equals = strchr(wish, '=');
	struct meter meter = {.from.name = equals ? equals + 1 : wish};

	if (meter_prepare(&meter, NULL, err) && meter.space.model != COLOR_RGB)
		error_misuse(err, "%s has no gamut to draw; --show wants an RGB space",
		             meter.space.name);
	gamut->to_xyz = meter.to_xyz;
	if (equals)
		snprintf(gamut->label, sizeof gamut->label, "%.*s", (int)(equals - wish), wish);
	else
		name_gamut(gamut, &meter.space, wish, index);
	meter_free(&meter);
	return !error_failed(err);
}

bool
gamuts_resolve(struct gamuts *gamuts, const char *const *wishes, size_t count, struct error *err)
{
	gamuts->count = count > 0 ? count : 1;
	gamuts->items = memory_new(gamuts->count, sizeof *gamuts->items, err);
	for (size_t i = 0; i < gamuts->count && !error_failed(err); i++)
		resolve(&gamuts->items[i], count > 0 ? wishes[i] : "srgb", i, err);
	return !error_failed(err);
}

/* Dashes tell them apart in grey print. With colours too, 35 pass before one comes again. */
static struct pen
pen_for(const struct graph *graph, size_t index, double weight)
{
	static const struct vec3 colors[] = {
		{0, 0, 0},       {0.36, 0.005, 0.01}, {0.005, 0.03, 0.38}, {0.2, 0.005, 0.24},
		{0, 0.11, 0.03}, {0.3, 0.1, 0},       {0, 0.12, 0.16},
	};
	static const double dashes[][2] = {{0, 0}, {4, 2.5}, {0, 2}, {9, 3}, {1.5, 2.5}};
	const double width = 0.6 + weight * graph->text / 7.5;
	const double *pattern = dashes[index % COUNT_OF(dashes)];

	return (struct pen){colors[index % COUNT_OF(colors)], width, pattern[0] * width,
	                    pattern[1] * width};
}

static size_t
trace_slice(const struct gamut *gamut, const struct graph *graph, double luminance,
            struct point points[SOLID_MOST_CORNERS])
{
	struct chromaticity corners[SOLID_MOST_CORNERS];
	const size_t count = solid_slice(gamut->to_xyz, luminance, corners);

	for (size_t i = 0; i < count; i++)
		points[i] = graph_point(graph, corners[i]);
	return count;
}

struct level {
	const struct graph *graph;
	double luminance;
};

static struct vec3
shade_level(const void *context, struct point at)
{
	const struct level *level = context;

	return graph_color(level->graph, graph_place(level->graph, at), level->luminance);
}

void
gamuts_fill(const struct gamuts *gamuts, const struct graph *graph, double luminance)
{
	struct point points[SOLID_MOST_CORNERS];

	for (size_t i = 0; i < gamuts->count; i++)
		canvas_shade(&graph->inside, points,
		             trace_slice(&gamuts->items[i], graph, luminance, points), shade_level,
		             &(struct level){graph, luminance});

	/* The pens are dark, and need a light ground. */
	for (size_t i = 0; i < gamuts->count && luminance < 0.25; i++)
		canvas_loop(&graph->inside, points,
		            trace_slice(&gamuts->items[i], graph, luminance, points),
		            (struct pen){.color = CANVAS_WHITE,
		                         .width = 1.6 * pen_for(graph, i, 1).width});
}

void
gamuts_outline(const struct gamuts *gamuts, const struct graph *graph, double luminance,
               double weight)
{
	struct point points[SOLID_MOST_CORNERS];

	for (size_t i = 0; i < gamuts->count; i++) {
		const size_t count = trace_slice(&gamuts->items[i], graph, luminance, points);
		const struct pen pen = pen_for(graph, i, weight);

		canvas_loop(&graph->inside, points, count, pen);
		for (size_t corner = 0; corner < count && luminance == 0; corner++)
			canvas_disc(&graph->inside, points[corner], 1.5 * pen.width, pen.color);
	}
}

static struct chromaticity
white_of(const struct gamut *gamut)
{
	return chromaticity_of(mat3_apply(gamut->to_xyz, CANVAS_WHITE));
}

static bool
is_same_white(struct chromaticity a, struct chromaticity b)
{
	return hypot(a.x - b.x, a.y - b.y) < 1e-3;
}

static const char *
white_name(struct chromaticity white)
{
	static const char *const names[] = {"D65", "D50", "D55", "D75", "A", "C", "E"};
	struct color_space lab;

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (spaces_resolve(&lab, (struct space_wish){.white = names[i]}, "lab",
		                   &(struct error){0}) &&
		    is_same_white(white, lab.white))
			return names[i];
	return is_same_white(white, space_named("acescg").white) ? "ACES" : "";
}

static bool
is_first_with_its_white(const struct gamuts *gamuts, size_t index)
{
	for (size_t i = 0; i < index; i++)
		if (is_same_white(white_of(&gamuts->items[i]), white_of(&gamuts->items[index])))
			return false;
	return true;
}

/* Whites lie along a rising line, so their names go below it and above it by turns. */
static bool
is_named_above(const struct gamuts *gamuts, size_t index)
{
	const double x = white_of(&gamuts->items[index]).x;
	bool is_above = false;

	for (size_t i = 0; i < gamuts->count; i++)
		if (is_first_with_its_white(gamuts, i) && white_of(&gamuts->items[i]).x < x)
			is_above = !is_above;
	return is_above;
}

static void
mark_white(const struct graph *graph, struct chromaticity white, struct vec3 color, bool is_above)
{
	const double size = graph->small_text, side = is_above ? -1 : 1;
	const struct point at = graph_point(graph, white);

	graph_label(graph, (struct point){at.x + 0.2 * side * size, at.y + 1.1 * side * size},
	            white_name(white), color, is_above ? TEXT_RIGHT : TEXT_LEFT);
	canvas_disc(&graph->inside, at, 0.33 * size + 0.3, color);
	canvas_disc(&graph->inside, at, 0.22 * size - 0.2, CANVAS_WHITE);
}

void
gamuts_mark_whites(const struct gamuts *gamuts, const struct graph *graph)
{
	for (size_t i = 0; i < gamuts->count; i++)
		if (is_first_with_its_white(gamuts, i))
			mark_white(graph, white_of(&gamuts->items[i]), pen_for(graph, i, 1).color,
			           is_named_above(gamuts, i));
}

/* In sizes of its text. */
#define KEY_MARGIN 0.8
#define KEY_SAMPLE 3.4
#define KEY_ROW 1.75

static double
key_width(const struct gamuts *gamuts, const char *title)
{
	double widest = font_width(title, 1);

	for (size_t i = 0; i < gamuts->count; i++)
		widest = fmax(widest, KEY_SAMPLE + font_width(gamuts->items[i].label, 1));
	return widest + 2 * KEY_MARGIN;
}

static void
draw_card(const struct graph *graph, struct pixel_box box)
{
	const int rule = (int)graph->rule;

	canvas_box(&graph->inside, box, vec3(0.35, 0.35, 0.35));
	canvas_box(&graph->inside,
	           (struct pixel_box){box.left + rule, box.top + rule, box.right - rule,
	                              box.bottom - rule},
	           CANVAS_WHITE);
}

void
gamuts_draw_key(const struct gamuts *gamuts, const struct graph *graph, const char *title)
{
	const double width = key_width(gamuts, title);
	const double height = KEY_ROW * (double)gamuts->count + 1 + 2 * KEY_MARGIN;
	const double room =
		0.66 * graph->unit - 4.5 * graph->text; /* along two sides, to the locus */
	const double size = fmin(graph->text, room / (width + height));
	const struct point corner = graph_point(graph, (struct chromaticity){0.78, 0.88});
	const double left = corner.x - (width - KEY_MARGIN) * size;
	double y = corner.y + (KEY_MARGIN + 0.5) * size;

	draw_card(graph,
	          (struct pixel_box){(int)(corner.x - width * size), (int)corner.y,
	                             (int)corner.x + 1, (int)(corner.y + height * size) + 1});
	canvas_text(&graph->inside, (struct point){left, y}, title,
	            (struct lettering){CANVAS_BLACK, size, TEXT_LEFT});
	for (size_t i = 0; i < gamuts->count; i++) {
		y += KEY_ROW * size;
		canvas_line(&graph->inside, (struct point){left + 0.2 * size, y},
		            (struct point){left + (KEY_SAMPLE - 0.6) * size, y},
		            pen_for(graph, i, 1));
		canvas_text(&graph->inside, (struct point){left + KEY_SAMPLE * size, y},
		            gamuts->items[i].label,
		            (struct lettering){CANVAS_BLACK, size, TEXT_LEFT});
	}
}

void
gamuts_free(struct gamuts *gamuts)
{
	free(gamuts->items);
	*gamuts = (struct gamuts){0};
}
