/*
 * A sans-serif font of strokes, for printable ASCII. Any other character of UTF-8 shows as a
 * question mark. The size is the height of capitals and digits, and digits are equally wide.
 */
#pragma once

#include "draw/outline.h"

double font_width(const char *text, double size);

/*
 * Adds the text, to the right of a point that is level with the middle of its capitals. Its strokes
 * swell by `spread` pixels on every side.
 */
bool font_trace(struct outline *outline, const char *text, struct point start, double size,
                double spread, struct error *err);
