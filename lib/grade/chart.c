#include "grade/chart.h"

#include <stdio.h>

#include "base/memory.h"
#include "color/srgb.h"
#include "draw/font.h"

enum { FIRST_TENTHS = 14, LAST_TENTHS = 30, NARROWEST_COLUMN = 36 };

static const struct vec3 inks[] = {{1, 1, 1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/* In whole pixels, so that no edge is blended. */
struct layout {
	int stride, columns; /* tenths of gamma from one column to the next, and how many */
	int left, column_width;
	int text, gap;
	int strip_height; /* even, to hold as many dark lines as bright */
};

static struct layout
lay_out(struct sheet_size size)
{
	struct layout layout = {.stride = 1};
	const int room = size.width - size.width / 24;

	if (room / (LAST_TENTHS - FIRST_TENTHS + 1) < NARROWEST_COLUMN)
		layout.stride = 2;
	layout.columns = (LAST_TENTHS - FIRST_TENTHS) / layout.stride + 1;
	layout.column_width = room / layout.columns;
	layout.left = (size.width - layout.columns * layout.column_width) / 2;
	layout.text = (int)fmin(0.29 * layout.column_width, size.height / 30.0);
	layout.gap = layout.text / 2;
	layout.strip_height = ((size.height - 8 * layout.text) / 4 - layout.gap) / 2 * 2;
	return layout;
}

static double
gamma_of(const struct layout *layout, int column)
{
	return (FIRST_TENTHS + column * layout->stride) / 10.0;
}

/* The lines are level, because a signal along a row may be too slow to swing fully. */
static void
draw_strip(const struct canvas *canvas, const struct layout *layout, int top, struct vec3 ink)
{
	const int width = layout->column_width, bottom = top + layout->strip_height;
	const int right = layout->left + layout->columns * width;

	for (int y = top; y < bottom; y += 2)
		canvas_box(canvas, (struct pixel_box){layout->left, y, right, y + 1}, ink);
	for (int column = 0; column < layout->columns; column++) {
		const int left = layout->left + column * width;
		const double stored = pow(0.5, 1 / gamma_of(layout, column));

		/* The writer applies the curve that is undone here. */
		canvas_box(
			canvas,
			(struct pixel_box){left + width / 4, top, left + width - width / 4, bottom},
			vec3_scale(ink, srgb_decode(stored)));
	}
}

static void
draw_labels(const struct canvas *canvas, const struct layout *layout, double y)
{
	for (int column = 0; column < layout->columns; column++) {
		const struct point at = {layout->left + (column + 0.5) * layout->column_width, y};
		char label[16];

		snprintf(label, sizeof label, "%.1f", gamma_of(layout, column));
		canvas_text(canvas, at, label,
		            (struct lettering){CANVAS_WHITE, layout->text, TEXT_CENTRE});
	}
}

static void
draw_advice(const struct canvas *canvas, const struct layout *layout, double y)
{
	const int width = canvas->image->width;
	const char *advice = layout->stride == 1 ? "View at 100% and step back: the gamma is where "
	                                           "a patch melts into the lines."
	                                         : "At 100%, find the patch that melts in.";
	const double size = fmin(0.8 * layout->text, 0.94 * width / font_width(advice, 1));

	canvas_text(canvas, (struct point){width / 2.0, y}, advice,
	            (struct lettering){vec3(0.55, 0.55, 0.55), size, TEXT_CENTRE});
}

static void
draw_chart(const struct canvas *canvas, struct layout layout)
{
	int y = 3 * layout.text;

	draw_labels(canvas, &layout, y - 1.3 * layout.text);
	for (size_t i = 0; i < COUNT_OF(inks); i++, y += layout.strip_height + layout.gap)
		draw_strip(canvas, &layout, y, inks[i]);
	draw_labels(canvas, &layout, y - layout.gap + 1.3 * layout.text);
	draw_advice(canvas, &layout, y + 3.2 * layout.text);
}

bool
chart_write(const struct grade_job *job, struct sheet_size size, struct error *err)
{
	struct sheet sheet = {0};

	if (sheet_open(&sheet, job, size, CANVAS_BLACK, err))
		draw_chart(&sheet.canvas, lay_out(size));
	return sheet_close(&sheet, err);
}
