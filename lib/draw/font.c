#include "draw/font.h"

#include <assert.h>
#include <string.h>

#include "base/number.h"
#include "draw/glyphs.h"
#include "math/vec3.h"

#define STROKE_WIDTH 2.2 /* in the units of the glyphs */

/* NULL for the later bytes of a character. */
static const struct glyph *
glyph_of(char byte)
{
	const unsigned char code = (unsigned char)byte;

	if ((code & 0xC0) == 0x80)
		return NULL;
	return &glyphs[(code >= GLYPH_FIRST && code <= GLYPH_LAST ? code : '?') - GLYPH_FIRST];
}

static double
scale_for(double size)
{
	return size / (GLYPH_CAPITAL + STROKE_WIDTH);
}

double
font_width(const char *text, double size)
{
	double width = 0;

	for (; *text; text++) {
		const struct glyph *glyph = glyph_of(*text);

		width += glyph ? glyph->before + glyph->width + glyph->after : 0;
	}
	return width * scale_for(size);
}

struct writer {
	struct outline *outline;
	struct error *err;
	struct point origin; /* of the glyph */
	double scale, width; /* pixels to a unit, and across a stroke */
	double spread;
	struct point last;
	size_t count; /* of the points in this stroke */
};

static void
move(struct writer *writer, double x, double y)
{
	const struct point next = {writer->origin.x + x * writer->scale,
	                           writer->origin.y - y * writer->scale};

	if (writer->count++ > 0)
		outline_add_line(writer->outline, writer->last, next,
		                 writer->width + 2 * writer->spread, writer->err);
	writer->last = next;
}

static void
sweep(struct writer *writer, const double arc[6])
{
	const double from = radians(arc[4]), angle = radians(arc[5] - arc[4]);
	const double radius = fmax(arc[2], arc[3]) * writer->scale;

	/* The chords stray from the arc by a twentieth of a pixel. */
	const int steps = (int)fmin(2 + 1.6 * fabs(angle) * sqrt(radius), 1000);

	for (int i = 0; i <= steps; i++)
		move(writer, arc[0] + arc[2] * cos(from + angle * i / steps),
		     arc[1] + arc[3] * sin(from + angle * i / steps));
}

/* A dot must be wider than a stroke to look as heavy. */
static void
lift(struct writer *writer)
{
	if (writer->count == 1)
		outline_add_line(writer->outline, writer->last, writer->last,
		                 1.4 * writer->width + 2 * writer->spread, writer->err);
	writer->count = 0;
}

/* Follows one point or arc, and returns the text after it. */
static const char *
follow(struct writer *writer, const char *text)
{
	const bool is_arc = *text == '(';
	double numbers[6];

	for (int i = 0; i < (is_arc ? 6 : 2); i++) {
		text = number_scan(text + (is_arc || i > 0), &numbers[i]);
		assert(text);
	}
	if (is_arc)
		sweep(writer, numbers);
	else
		move(writer, numbers[0], numbers[1]);
	return text + is_arc;
}

static void
write_glyph(struct writer *writer, const struct glyph *glyph)
{
	writer->origin.x += glyph->before * writer->scale;
	for (const char *text = glyph->strokes; *text; text += strspn(text, "; ")) {
		text = follow(writer, text);
		if (*text != ' ')
			lift(writer);
	}
	writer->origin.x += (glyph->width + glyph->after) * writer->scale;
}

bool
font_trace(struct outline *outline, const char *text, struct point start, double size,
           double spread, struct error *err)
{
	const double scale = scale_for(size);
	struct writer writer = {
		.outline = outline,
		.err = err,
		.origin = {start.x, start.y + scale * GLYPH_CAPITAL / 2},
		.scale = scale,
		.spread = spread,
		/* Soft edges make dark strokes look thin, which tells on small letters. */
		.width = STROKE_WIDTH * scale + fmin(0.4, size / 16),
	};

	for (; *text && size > 0; text++)
		if (glyph_of(*text))
			write_glyph(&writer, glyph_of(*text));
	return !error_failed(err);
}
