#include "grade/graph.h"

#include <stdio.h>

#include "color/spectrum.h"
#include "draw/font.h"

/* The frame, in twentieths. It leaves room outside the locus for wavelengths. */
enum { LEFT = -2, RIGHT = 16, BOTTOM = -1, TOP = 18 };

/* In nanometres. Beyond these the locus stands still. */
enum { VIOLET = 380, RED = 700, LOCUS_POINTS = RED - VIOLET + 1 };

static const struct vec3 grid_color = {0.8, 0.8, 0.8};

bool
graph_holds(struct chromaticity place)
{
	return place.x * 20 > LEFT && place.x * 20 < RIGHT && place.y * 20 > BOTTOM &&
	       place.y * 20 < TOP;
}

struct point
graph_point(const struct graph *graph, struct chromaticity place)
{
	return (struct point){graph->origin.x + place.x * graph->unit,
	                      graph->origin.y - place.y * graph->unit};
}

struct chromaticity
graph_place(const struct graph *graph, struct point at)
{
	return (struct chromaticity){(at.x - graph->origin.x) / graph->unit,
	                             (graph->origin.y - at.y) / graph->unit};
}

static struct point
grid_point(const struct graph *graph, int x, int y)
{
	return graph_point(graph, (struct chromaticity){x / 20.0, y / 20.0});
}

static struct point
shifted(struct point at, double x, double y)
{
	return (struct point){at.x + x, at.y + y};
}

static void
write_at(const struct graph *graph, struct point at, const char *text, double size,
         enum text_align align)
{
	canvas_text(&graph->page, at, text, (struct lettering){CANVAS_BLACK, size, align});
}

void
graph_label(const struct graph *graph, struct point at, const char *text, struct vec3 color,
            enum text_align align)
{
	const double size = graph->small_text;

	canvas_halo(&graph->inside, at, text, (struct lettering){CANVAS_WHITE, size, align},
	            0.1 * size);
	canvas_text(&graph->inside, at, text, (struct lettering){color, size, align});
}

/* The grid falls on whole pixels, so that its lines are sharp. */
static struct graph
lay_out(const struct canvas *canvas)
{
	const int width = canvas->image->width, height = canvas->image->height;
	const double text = fmax(7, fmin(width, height) / 58);
	const double left = 5.4 * text, right = 1.8 * text, top = 1.4 * text, bottom = 4.6 * text;
	const double cell = floor(fmin((width - left - right) / (RIGHT - LEFT),
	                               (height - top - bottom) / (TOP - BOTTOM)));
	const double rule = fmax(1, round(text / 13));

	return (struct graph){
		.page = *canvas,
		.inside = *canvas,
		.origin = {round((width + left - right - (RIGHT + LEFT) * cell) / 2) + rule / 2,
	                   round((height + top - bottom + (TOP + BOTTOM) * cell) / 2) - rule / 2},
		.unit = 20 * cell,
		.text = text,
		.small_text = fmax(0.85 * text, 6.5),
		.rule = rule,
	};
}

static void
draw_grid(const struct graph *graph)
{
	const struct pen fine = {.color = grid_color, .width = graph->rule};
	const struct pen dark = {.color = CANVAS_BLACK, .width = graph->rule};
	const double text = graph->text;
	const int stride = graph->unit > 30 * text ? 2 : 4;

	for (int i = 0; i <= TOP; i += stride) {
		const struct point side = grid_point(graph, LEFT, i),
				   foot = grid_point(graph, i, BOTTOM);
		char label[16];

		snprintf(label, sizeof label, "%.1f", i / 20.0);
		canvas_line(&graph->page, side, grid_point(graph, RIGHT, i), fine);
		canvas_line(&graph->page, side, shifted(side, -0.4 * text, 0), dark);
		write_at(graph, shifted(side, -0.7 * text, 0), label, text, TEXT_RIGHT);
		if (i > RIGHT)
			continue;
		canvas_line(&graph->page, foot, grid_point(graph, i, TOP), fine);
		canvas_line(&graph->page, foot, shifted(foot, 0, 0.4 * text), dark);
		write_at(graph, shifted(foot, 0, 1.4 * text), label, text, TEXT_CENTRE);
	}
}

struct graph
graph_start(const struct canvas *canvas)
{
	const struct color_space linear = space_named("linear");
	struct graph graph = lay_out(canvas);
	const struct point low = grid_point(&graph, LEFT, BOTTOM),
			   high = grid_point(&graph, RIGHT, TOP);
	const double text = graph.text, inset = graph.rule / 2;

	graph.to_rgb = mat3_inverse(space_to_xyz(&linear));
	graph.inside.clip =
		(struct pixel_box){(int)lround(low.x + inset), (int)lround(high.y + inset),
	                           (int)lround(high.x - inset), (int)lround(low.y - inset)};
	draw_grid(&graph);
	canvas_loop(canvas, (const struct point[]){low, {high.x, low.y}, high, {low.x, high.y}}, 4,
	            (struct pen){.color = CANVAS_BLACK, .width = graph.rule});
	write_at(&graph, (struct point){(low.x + high.x) / 2, low.y + 3.1 * text}, "x", 1.3 * text,
	         TEXT_CENTRE);
	write_at(&graph, (struct point){low.x - 4.1 * text, (low.y + high.y) / 2}, "y", 1.3 * text,
	         TEXT_CENTRE);
	return graph;
}

/*
 * With no negative channel, and of any brightness. Clipping alone would leave wide areas flat, and
 * adding white alone would turn spectral green to mint, so each does a part.
 */
static struct vec3
displayable(const struct graph *graph, struct chromaticity place)
{
	const struct vec3 rgb =
		mat3_apply(graph->to_rgb, vec3(place.x, place.y, 1 - place.x - place.y));
	const double white = -0.2 * fmin(0, fmin(rgb.x, fmin(rgb.y, rgb.z)));

	return vec3(fmax(rgb.x + white, 0), fmax(rgb.y + white, 0), fmax(rgb.z + white, 0));
}

struct vec3
graph_color(const struct graph *graph, struct chromaticity place, double luminance)
{
	const struct vec3 rgb = displayable(graph, place);
	const double own = vec3_dot(rgb, mat3_inverse(graph->to_rgb).rows[1]);

	return vec3_scale(rgb, fmin(luminance / own, 1 / vec3_greatest(rgb)));
}

/*
 * Dividing by the largest channel would leave a bright crease wherever two are equal. The 4-norm is
 * smooth, and the product, which is 0 all round the gamut's edge, lifts its grey to white.
 */
struct vec3
graph_tint(const struct graph *graph, struct chromaticity place)
{
	const struct vec3 rgb = displayable(graph, place);
	const double norm = sqrt(vec3_length(vec3_mul(rgb, rgb)));
	const struct vec3 dim = vec3_scale(rgb, 1 / norm);
	const struct vec3 lit = vec3_scale(dim, 1 + 0.6 * dim.x * dim.y * dim.z);

	return vec3(fmin(lit.x, 1), fmin(lit.y, 1), fmin(lit.z, 1));
}

static struct point
locus_point(const struct graph *graph, double wavelength)
{
	return graph_point(graph, chromaticity_of(spectrum_matching(OBSERVER_2, wavelength)));
}

static void
trace_locus(const struct graph *graph, struct point points[LOCUS_POINTS])
{
	for (int i = 0; i < LOCUS_POINTS; i++)
		points[i] = locus_point(graph, VIOLET + i);
}

struct wash {
	const struct graph *graph;
	double strength;
};

static struct vec3
shade_wash(const void *context, struct point at)
{
	const struct wash *wash = context;

	return vec3_mix(CANVAS_WHITE, graph_tint(wash->graph, graph_place(wash->graph, at)),
	                wash->strength);
}

void
graph_fill_locus(const struct graph *graph, double strength)
{
	struct point points[LOCUS_POINTS];

	trace_locus(graph, points);
	canvas_shade(&graph->inside, points, LOCUS_POINTS, shade_wash,
	             &(struct wash){graph, strength});
}

/* A unit vector. The ends of the locus hardly move, and borrow it from further in. */
static struct point
outwards(const struct graph *graph, int wavelength)
{
	if (wavelength == VIOLET)
		return (struct point){0, 1};
	const struct point a = locus_point(graph, fmin(wavelength, 640) - 2),
			   b = locus_point(graph, fmin(wavelength, 640) + 2);
	const double length = hypot(b.x - a.x, b.y - a.y);

	return (struct point){(b.y - a.y) / length, (a.x - b.x) / length};
}

static void
draw_tick(const struct graph *graph, int wavelength, double length)
{
	const struct point at = locus_point(graph, wavelength), out = outwards(graph, wavelength);

	canvas_line(&graph->inside, at, shifted(at, length * out.x, length * out.y),
	            (struct pen){.color = CANVAS_BLACK, .width = 1.3 * graph->rule});
}

/* Labels it, unless the last label is in the way. */
static void
label_wavelength(const struct graph *graph, int wavelength, struct point *last)
{
	const double size = graph->small_text, tick = 0.5 * graph->text;
	const double width = font_width("000", size);
	const struct point out = outwards(graph, wavelength);
	const struct point at =
		shifted(locus_point(graph, wavelength),
	                1.3 * tick * out.x + 0.5 * width * clamp(1.6 * out.x, -1, 1),
	                1.3 * tick * out.y + 0.6 * size * clamp(1.6 * out.y, -1, 1));
	char label[16];

	if ((fabs(at.x - last->x) < width && fabs(at.y - last->y) < 1.3 * size) ||
	    at.x - width / 2 < graph->inside.clip.left ||
	    at.x + width / 2 > graph->inside.clip.right ||
	    at.y + size / 2 > graph->inside.clip.bottom)
		return;
	snprintf(label, sizeof label, wavelength == 520 ? "%d nm" : "%d", wavelength);
	draw_tick(graph, wavelength, tick);
	graph_label(graph, shifted(at, -width / 2, 0), label, CANVAS_BLACK, TEXT_LEFT);
	*last = at;
}

void
graph_draw_locus(const struct graph *graph)
{
	static const int labelled[] = {VIOLET, 460, 470, 480, 490, 500, 510, 520, 540,
	                               550,    560, 570, 580, 590, 600, 610, 620, RED};
	struct point points[LOCUS_POINTS], last = {0};

	trace_locus(graph, points);
	canvas_loop(&graph->inside, points, LOCUS_POINTS,
	            (struct pen){.color = CANVAS_BLACK, .width = 0.4 + graph->text / 10});
	for (int wavelength = 450; wavelength <= 640; wavelength += 5)
		draw_tick(graph, wavelength, 0.25 * graph->text);
	for (size_t i = 0; i < COUNT_OF(labelled); i++)
		label_wavelength(graph, labelled[i], &last);
}
