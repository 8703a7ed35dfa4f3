/* Measures the colours of images and rows as XYZ. */
#pragma once

#include "grade/codec.h"
#include "grade/spaces.h"

/* Start with {.from = ...}. It must not move. */
struct meter {
	struct space_wish from;
	struct color_space space;
	struct decoder_tables decoder;

	/*
	 * From the space's linear form. Nothing is adapted, except that a profile's colours, which
	 * it gives beside D50 whatever the device's white, are brought to D65.
	 */
	struct mat3 to_xyz;
};

/* Gets ready for this frame or, if it is NULL, for single colours. */
bool meter_prepare(struct meter *meter, const struct image *frame, struct error *err);

struct vec3 meter_color(const struct meter *meter, struct vec3 values);

/* Measures up to FIT_SPAN pixels. One that holds NaN is black, and makes the result true. */
bool meter_read(const struct meter *meter, const struct image *frame, size_t first, size_t count,
                struct vec3 *xyz);

void meter_free(struct meter *meter);
