#include "draw/canvas.h"

#include <assert.h>

#include "draw/font.h"

struct canvas
canvas_on(struct image *image, struct error *err)
{
	assert(image->type == SAMPLE_FLOAT && image_has_color(image));
	return (struct canvas){image, {0, 0, image->width, image->height}, err};
}

bool
canvas_start(struct canvas *canvas, struct image *image, int width, int height, struct vec3 paper,
             struct error *err)
{
	if (!image_resize(image, width, height, 3, SAMPLE_FLOAT, err))
		return false;
	image->tag = image_tag_unknown();
	*canvas = canvas_on(image, err);
	canvas_box(canvas, canvas->clip, paper);
	return true;
}

void
canvas_blend(const struct canvas *canvas, int x, int y, struct vec3 color, double share)
{
	const struct pixel_box clip = canvas->clip;

	if (x < clip.left || x >= clip.right || y < clip.top || y >= clip.bottom)
		return;
	float *pixel = (float *)image_row(canvas->image, y) + x * canvas->image->channels;
	vec3_store_floats(pixel,
	                  share < 1 ? vec3_mix(vec3_load_floats(pixel), color, share) : color);
}

void
canvas_box(const struct canvas *canvas, struct pixel_box box, struct vec3 color)
{
	for (int y = box.top; y < box.bottom; y++)
		for (int x = box.left; x < box.right; x++)
			canvas_blend(canvas, x, y, color, 1);
}

struct brush {
	const struct canvas *canvas;
	canvas_shader *shader;
	const void *context;
};

static void
dab(void *context, int x, int y, double coverage)
{
	const struct brush *brush = context;

	canvas_blend(brush->canvas, x, y,
	             brush->shader(brush->context, (struct point){x + 0.5, y + 0.5}), coverage);
}

/* Frees the outline. */
static void
fill(const struct canvas *canvas, struct outline *outline, canvas_shader *shader,
     const void *context)
{
	outline_scan(outline, canvas->clip, dab, &(struct brush){canvas, shader, context},
	             canvas->err);
	outline_free(outline);
}

static struct vec3
flat(const void *color, struct point at)
{
	(void)at;
	return *(const struct vec3 *)color;
}

void
canvas_shade(const struct canvas *canvas, const struct point *corners, size_t count,
             canvas_shader *shader, const void *context)
{
	struct outline outline = {0};

	outline_add_polygon(&outline, corners, count, canvas->err);
	fill(canvas, &outline, shader, context);
}

void
canvas_polygon(const struct canvas *canvas, const struct point *corners, size_t count,
               struct vec3 color)
{
	canvas_shade(canvas, corners, count, flat, &color);
}

void
canvas_disc(const struct canvas *canvas, struct point centre, double radius, struct vec3 color)
{
	canvas_line(canvas, centre, centre, (struct pen){.color = color, .width = 2 * radius});
}

static struct point
between(struct point a, struct point b, double share)
{
	return (struct point){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)};
}

/* Adds one straight piece of a path, which has come `travelled` so far. Returns its length. */
static double
add_piece(struct outline *outline, struct point from, struct point to, struct pen pen,
          double travelled, struct error *err)
{
	const double length = hypot(to.x - from.x, to.y - from.y), period = pen.dash + pen.gap;
	const double most_dashes = 1e5;

	if (!(pen.gap > 0 && length > 0 && length < most_dashes * period)) {
		outline_add_line(outline, from, to, pen.width, err);
		return length;
	}
	for (int i = 0; i < length / period + 1; i++) {
		const double start = i * period - fmod(travelled, period), end = start + pen.dash;

		if (end >= 0 && start < length)
			outline_add_line(outline, between(from, to, fmax(start / length, 0)),
			                 between(from, to, fmin(end / length, 1)), pen.width, err);
	}
	return length;
}

static void
stroke(const struct canvas *canvas, const struct point *points, size_t count, bool closed,
       struct pen pen)
{
	struct outline outline = {0};
	double travelled = 0;

	for (size_t i = 0; i + !closed < count; i++)
		travelled += add_piece(&outline, points[i], points[(i + 1) % count], pen, travelled,
		                       canvas->err);
	fill(canvas, &outline, flat, &pen.color);
}

void
canvas_line(const struct canvas *canvas, struct point from, struct point to, struct pen pen)
{
	stroke(canvas, (const struct point[]){from, to}, 2, false, pen);
}

void
canvas_path(const struct canvas *canvas, const struct point *points, size_t count, struct pen pen)
{
	stroke(canvas, points, count, false, pen);
}

void
canvas_loop(const struct canvas *canvas, const struct point *points, size_t count, struct pen pen)
{
	stroke(canvas, points, count, true, pen);
}

void
canvas_halo(const struct canvas *canvas, struct point at, const char *text,
            struct lettering lettering, double spread)
{
	const double share = lettering.align == TEXT_LEFT     ? 0
	                     : lettering.align == TEXT_CENTRE ? 0.5
	                                                      : 1;
	const struct point start = {at.x - share * font_width(text, lettering.size), at.y};
	struct outline outline = {0};

	font_trace(&outline, text, start, lettering.size, spread, canvas->err);
	fill(canvas, &outline, flat, &lettering.color);
}

void
canvas_text(const struct canvas *canvas, struct point at, const char *text,
            struct lettering lettering)
{
	canvas_halo(canvas, at, text, lettering, 0);
}
