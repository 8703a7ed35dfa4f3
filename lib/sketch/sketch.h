/* The drawn styles: cel, flat and wireframe. Colours come first, and then lines over them. */
#pragma once

#include "shot/tiling.h"

enum sketch_style { SKETCH_CEL, SKETCH_FLAT, SKETCH_WIREFRAME };

enum { SKETCH_MOST_BANDS = 16 };

struct sketch_params {
	int bands;             /* of the cel style's light map, */
	const char *light_map; /* or its levels, joined by commas; may be NULL */
	double line_width;     /* in pixels; negative for one that suits the picture's size */
	double crease;         /* in degrees */
};

/* A pixel that may hold an edge is looked at on a lattice of points, this many steps each way. */
enum { SKETCH_STEPS = 4, SKETCH_STRIDE = SKETCH_STEPS + 1 };

struct sketch_pixel {
	float color[4]; /* and the coverage */

	/* A bit for each point of the lattice that a line parts from the next, across and down. */
	uint32_t breaks[2];
};

struct sketch {
	enum sketch_style style;
	struct sketch_params params;
	float levels[SKETCH_MOST_BANDS];
	float crease_cosine;
	struct tiling tiling;
	struct sketch_pixel *pixels;

	/* Of the drawing being made. */
	struct shot shot; /* a borrowed copy, whose pass has the weight of one drawing */
	float line_width;
	float lens[2];      /* the point of it that all rays start from */
	float ambient[3];   /* the mean of the sky */
	bool looks_closely; /* at every pixel */
};

/* It must be closed, even after failure. A bad light map is misuse. */
bool sketch_open(struct sketch *sketch, enum sketch_style style, const struct sketch_params *params,
                 int threads, struct error *err);

/* Makes the shot's pass. Sets *saw_shape if any camera ray hits something. */
bool sketch_draw(struct sketch *sketch, const struct shot *shot, bool *saw_shape,
                 struct error *err);

/* Safe on a zeroed struct. */
void sketch_close(struct sketch *sketch);

/* Each stage works on squares of this many pixels, given by their top left. */
enum { SKETCH_SIDE = 32 };

/* The room that a thread needs for the first. */
SIMD_DECLARE(size_t, sketch_room, (void));

/* Fills in `pixels`. True if a shape is in the square. */
SIMD_DECLARE(bool, sketch_paint, (const void *sketch, void *room, int left, int top));

/* Lays the lines over them, and hands them to the pass. It is never true. */
SIMD_DECLARE(bool, sketch_ink, (const void *sketch, void *room, int left, int top));
