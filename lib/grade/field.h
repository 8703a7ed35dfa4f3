/* A picture of numbers, one a pixel: taking it from a frame, and painting it in a scale. */
#pragma once

#include "color/scale.h"
#include "grade/meter.h"

/*
 * Makes floats of one channel, and alpha if the frame has it. A grey gives its stored number, and a
 * colour that of the grey with its luminance. NaN and infinity are kept.
 */
bool field_measure(struct image *field, const struct image *frame, struct meter *meter, int threads,
                   struct error *err);

enum { PALETTE_STEPS = 4096 };

/* A scale, worked out in advance. */
struct palette {
	struct scale_map map;
	struct vec3 colors[PALETTE_STEPS + 1];
};

void palette_prepare(struct palette *palette, struct scale_map map);

/* Makes linear floats with the field's tag and alpha. NaN is black. A legend goes on the right. */
bool field_paint(struct image *picture, const struct image *field, const struct palette *palette,
                 bool has_legend, int threads, struct error *err);
