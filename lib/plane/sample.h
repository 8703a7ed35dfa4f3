/* Reading padded planes a vector at a time. For files named *_simd.c. */
#pragma once

#include "math/lanes_shuffle.h"
#include "plane/plane.h"

/* The centres of the pixels from this one on. */
static inline floats
lanes_centres(int x)
{
	return lanes_to_float(lanes_index() + x) + 0.5f;
}

static inline floats
plane_load(const struct plane *plane, int x, int y)
{
	return lanes_load(plane_row(plane, y) + x);
}

static inline void
plane_store(const struct plane *plane, int x, int y, floats values)
{
	lanes_store(plane_row(plane, y) + x, values);
}

/* As struct tap. */
struct taps {
	ints offset;
	floats right, down;
	bool is_run; /* they follow each other along a row */
};

static inline struct taps
plane_taps(const struct plane *plane, floats x, floats y)
{
	x = lanes_clamp(x - 0.5f, 0, (float)plane->width - 1);
	y = lanes_clamp(y - 0.5f, 0, (float)plane->height - 1);
	const ints column = lanes_to_int(x), row = lanes_to_int(y),
		   offset = row * (int32_t)plane->stride + column;

	return (struct taps){offset, x - lanes_to_float(column), y - lanes_to_float(row),
	                     !lanes_any(offset - lanes_index() != offset[0])};
}

/* Bilinear between four pixels that are `apart` from one row to the next. */
static inline floats
lanes_bilinear(const float *upper, ptrdiff_t apart, floats right, floats down)
{
	return lanes_mix(lanes_mix(lanes_load(upper), lanes_load(upper + 1), right),
	                 lanes_mix(lanes_load(upper + apart), lanes_load(upper + apart + 1), right),
	                 down);
}

static inline floats
plane_gather(const struct plane *plane, const struct taps *taps)
{
	const float *rows[LANES];
	floats upper[4], lower[4];

	if (taps->is_run)
		return lanes_bilinear(plane->pixels + taps->offset[0], plane->stride, taps->right,
		                      taps->down);
#pragma GCC unroll 16
	for (int i = 0; i < LANES; i++)
		rows[i] = plane->pixels + taps->offset[i];
	lanes_gather_rows(upper, rows, 0);
	lanes_gather_rows(lower, rows, (size_t)plane->stride);
	return lanes_mix(lanes_mix(upper[0], upper[1], taps->right),
	                 lanes_mix(lower[0], lower[1], taps->right), taps->down);
}

/*
 * The pixels from x, y on, of a plane as if it were 2^halvings times as large, bilinearly.
 * x is a multiple of LANES.
 */
static inline floats
plane_magnify(const struct plane *plane, int halvings, int x, int y)
{
	if (halvings == 0)
		return plane_load(plane, x, y);
	const int half = 1 << halvings, shift = halvings + 1, mask = 2 * half - 1;
	const float unit = 1.0f / (float)(2 * half);
	const int row = 2 * y + 1 + half, first = (2 * x + 1 + half) >> shift;
	const ints columns = 2 * (lanes_index() + x) + 1 + half, order = (columns >> shift) - first;
	const float *upper = plane_row(plane, (row >> shift) - 1) + first - 1;
	const floats line = lanes_mix(lanes_load(upper), lanes_load(upper + plane->stride),
	                              lanes_of((float)(row & mask) * unit));

	return lanes_mix(lanes_permute(line, order), lanes_permute(line, order + 1),
	                 lanes_to_float(columns & mask) * unit);
}
