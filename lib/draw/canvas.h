/* Lines, discs, polygons and text with smooth edges. Colours are linear Rec. 709. */
#pragma once

#include "draw/outline.h"
#include "image/image.h"
#include "math/vec3.h"

#define CANVAS_BLACK ((struct vec3){0, 0, 0})
#define CANVAS_WHITE ((struct vec3){1, 1, 1})

/* Drawing fails only for want of memory. That goes into `err`, to be checked once at the end. */
struct canvas {
	struct image *image;   /* borrowed: floats, RGB or RGBA, whose alpha is left alone */
	struct pixel_box clip; /* nothing outside it changes; the caller may narrow it */
	struct error *err;
};

struct canvas canvas_on(struct image *image, struct error *err);

/* Gives the image a size, one colour and no tag, and makes a canvas of it. */
bool canvas_start(struct canvas *canvas, struct image *image, int width, int height,
                  struct vec3 paper, struct error *err);

/* Covers that share of one pixel. */
void canvas_blend(const struct canvas *canvas, int x, int y, struct vec3 color, double share);

/* Whole pixels, exactly. */
void canvas_box(const struct canvas *canvas, struct pixel_box box, struct vec3 color);

void canvas_disc(const struct canvas *canvas, struct point centre, double radius,
                 struct vec3 color);
void canvas_polygon(const struct canvas *canvas, const struct point *corners, size_t count,
                    struct vec3 color);

/* The colour at a pixel's centre, which at an edge may lie just outside the shape. */
typedef struct vec3 canvas_shader(const void *context, struct point at);

void canvas_shade(const struct canvas *canvas, const struct point *corners, size_t count,
                  canvas_shader *shader, const void *context);

/* Ends and joints are round. */
struct pen {
	struct vec3 color;
	double width;
	double dash, gap; /* lengths along the line, before the ends are rounded; no gap is solid */
};

void canvas_line(const struct canvas *canvas, struct point from, struct point to, struct pen pen);

/* Through each point in turn. A loop also returns to the first. */
void canvas_path(const struct canvas *canvas, const struct point *points, size_t count,
                 struct pen pen);
void canvas_loop(const struct canvas *canvas, const struct point *points, size_t count,
                 struct pen pen);

enum text_align { TEXT_LEFT, TEXT_CENTRE, TEXT_RIGHT };

struct lettering {
	struct vec3 color;
	double size; /* the height of capitals and digits, in pixels */
	enum text_align align;
};

/* One line, in the font of draw/font.h. `at` is level with the middle of the capitals. */
void canvas_text(const struct canvas *canvas, struct point at, const char *text,
                 struct lettering lettering);

/* The same, swollen by so many pixels: drawn first, it parts text from a busy background. */
void canvas_halo(const struct canvas *canvas, struct point at, const char *text,
                 struct lettering lettering, double spread);
