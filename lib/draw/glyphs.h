/* The shapes of the font's letters. */
#pragma once

/*
 * Strokes are parted by semicolons. Each runs through points, written x,y, and along arcs of
 * ellipses, written (x,y,rx,ry,from,to) with degrees anticlockwise from the right. A lone point is
 * a dot. The baseline is at y = 0, small letters reach 14, capitals 20 and descenders -6.
 */
struct glyph {
	double before, width, after; /* the strokes lie between x = 0 and the width */
	const char *strokes;
};

enum { GLYPH_CAPITAL = 20, GLYPH_FIRST = ' ', GLYPH_LAST = '~' };

extern const struct glyph glyphs[GLYPH_LAST - GLYPH_FIRST + 1];
