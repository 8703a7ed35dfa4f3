/* Shapes as closed outlines, and how much of each pixel they cover. */
#pragma once

#include "base/memory.h"

/* In pixels, right and down from the top left corner. The first pixel's centre is 0.5, 0.5. */
struct point {
	double x, y;
};

/* The pixels from left and top up to, but not including, right and bottom. */
struct pixel_box {
	int left, top, right, bottom;
};

struct outline_edge {
	struct point top, bottom;
	int winding;
};

/* The union of the shapes that were added: where they overlap counts once. Empty when zeroed. */
struct outline {
	LIST(struct outline_edge) edges;
};

/* The corners may run either way round. A shape with one that is not finite is left out. */
bool outline_add_polygon(struct outline *outline, const struct point *corners, size_t count,
                         struct error *err);

/* A line with round ends. If they coincide, that is a disc. */
bool outline_add_line(struct outline *outline, struct point from, struct point to, double width,
                      struct error *err);

/* Is told of each pixel that is touched, with the share from 0 to 1 that is covered. */
typedef void outline_visitor(void *context, int x, int y, double coverage);

/* Visits the pixels within the box. Coverage is exact along a row, and to 1/32 down a column. */
bool outline_scan(const struct outline *outline, struct pixel_box box, outline_visitor *visit,
                  void *context, struct error *err);

void outline_free(struct outline *outline);
