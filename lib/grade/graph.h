/* The CIE 1931 chromaticity plane on a canvas: its axes, and the bounds of what can be seen. */
#pragma once

#include "color/space.h"
#include "draw/canvas.h"

#define GRAPH_LEAST (-0.1) /* no x or y on it is less, nor more than 1 above this */

/* Lengths are in pixels. */
struct graph {
	struct canvas page, inside; /* the second is clipped to the frame */
	struct point origin;
	double unit;             /* of x and of y */
	double text, small_text; /* the sizes of labels */
	double rule;             /* the width of fine lines */
	struct mat3 to_rgb;
};

/* Draws the grid and the labelled axes, as large as fits, in the middle of the canvas. */
struct graph graph_start(const struct canvas *canvas);

bool graph_holds(struct chromaticity place);
struct point graph_point(const struct graph *graph, struct chromaticity place);
struct chromaticity graph_place(const struct graph *graph, struct point at);

/* Small text within the frame, with a white edge that parts it from what lies below. */
void graph_label(const struct graph *graph, struct point at, const char *text, struct vec3 color,
                 enum text_align align);

/* Linear Rec. 709 of that luminance, or the like of it where sRGB has none. */
struct vec3 graph_color(const struct graph *graph, struct chromaticity place, double luminance);

/* The same, about as bright as can be. */
struct vec3 graph_tint(const struct graph *graph, struct chromaticity place);

/* Fills the visible colours with their tints, at a strength from 0, which is white, to 1. */
void graph_fill_locus(const struct graph *graph, double strength);

/* Draws the spectral locus with its wavelengths, and the purple line. */
void graph_draw_locus(const struct graph *graph);
