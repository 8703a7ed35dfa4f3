#include "grade/hexcone.h"

#include <stdio.h>

#include "color/solid.h"
#include "color/srgb.h"

struct hexcone {
	struct point centre;
	double radius, text; /* in pixels, the first at a value of 1 */
	double value;
};

static struct vec3
shade_slice(const void *context, struct point at)
{
	const struct hexcone *cone = context;
	const struct vec3 rgb =
		solid_hexcone_color((at.x - cone->centre.x) / cone->radius,
	                            (cone->centre.y - at.y) / cone->radius, cone->value);

	return vec3(srgb_decode(rgb.x), srgb_decode(rgb.y), srgb_decode(rgb.z));
}

static void
find_corners(const struct hexcone *cone, double value, struct point corners[6])
{
	for (int i = 0; i < 6; i++)
		corners[i] =
			(struct point){cone->centre.x + value * cone->radius * cos(i * M_PI / 3),
		                       cone->centre.y - value * cone->radius * sin(i * M_PI / 3)};
}

/* Its name, over its hue in degrees. */
static void
label_corner(const struct canvas *canvas, const struct hexcone *cone, struct point corner,
             int index)
{
	static const char *const names[] = {"red", "yellow", "green", "cyan", "blue", "magenta"};
	const double text = cone->text;
	const struct lettering lettering = {CANVAS_BLACK, text, TEXT_CENTRE};
	const struct point at = {corner.x + 3 * text * cos(index * M_PI / 3),
	                         corner.y - 2.6 * text * sin(index * M_PI / 3)};
	char hue[24];

	snprintf(hue, sizeof hue, "H = %d", 60 * index);
	canvas_text(canvas, (struct point){at.x, at.y - 0.85 * text}, names[index], lettering);
	canvas_text(canvas, (struct point){at.x, at.y + 0.85 * text}, hue,
	            (struct lettering){CANVAS_BLACK, 0.85 * text, TEXT_CENTRE});
}

void
hexcone_draw(const struct canvas *canvas, double value)
{
	const double width = canvas->image->width, height = canvas->image->height;
	const double text = fmax(7, fmin(width, height) / 52), fine = 0.5 + text / 16;
	const struct hexcone cone = {{width / 2, height / 2 + 1.5 * text},
	                             fmin(width / 2 - 6.4 * text, (height - 13 * text) / sqrt(3)),
	                             text,
	                             value};
	const struct pen guide = {vec3(0.25, 0.25, 0.25), fine, 4 * fine, 4 * fine};
	struct point top[6], slice[6];
	char title[40];

	find_corners(&cone, 1, top);
	find_corners(&cone, value, slice);
	canvas_loop(canvas, top, 6, guide);
	for (int i = 0; i < 6; i++) {
		canvas_line(canvas, slice[i], top[i], guide);
		label_corner(canvas, &cone, top[i], i);
	}
	canvas_shade(canvas, slice, 6, shade_slice, &cone);
	canvas_loop(canvas, slice, 6, (struct pen){.color = CANVAS_BLACK, .width = 1.3 * fine});
	snprintf(title, sizeof title, "HSV at V = %g", value);
	canvas_text(canvas, (struct point){width / 2, top[1].y - 5.8 * text}, title,
	            (struct lettering){CANVAS_BLACK, 1.2 * text, TEXT_CENTRE});
}
