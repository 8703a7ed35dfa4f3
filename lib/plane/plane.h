/*
 * One channel of a picture, as floats with a border that filters may read and spill into.
 * Places are in pixels from the top left corner, so the first pixel's centre is 0.5, 0.5.
 */
#pragma once

#include <stddef.h>

#include "base/memory.h"
#include "math/least.h"
#include "plane/rows.h"

/* Pixels on every side, beyond a width that is rounded up to the widest vector. */
enum { PLANE_BORDER = 16 };

/* Empty when zeroed. */
struct plane {
	int width, height;
	ptrdiff_t stride;
	float *pixels; /* the first that is not border */
	float *memory;
	size_t capacity;
};

/* Gives so many planes this size, reusing their memory. Their values are left undefined. */
bool planes_resize(struct plane *planes, int count, int width, int height, struct error *err);

void planes_free(struct plane *planes, int count);

/* Fills the border from the nearest pixels. Whatever reads a neighbour needs this done. */
void plane_pad(const struct plane *plane);
void planes_pad(const struct plane *planes, int count);

/* Both of these do the border too. The two planes are of one size. */
void plane_fill(const struct plane *plane, float value);
void plane_copy(const struct plane *to, const struct plane *from);

/* The same for so many planes of one size, which `to` is first given. */
bool planes_copy(struct plane *to, const struct plane *from, int count, struct error *err);

/* Makes a grey, and any alpha after it, into three equal colours and that alpha. */
bool planes_add_color(struct plane planes[4], struct error *err);

/* Zeroes the rows from `top` up to `bottom`, with their sides. */
void plane_clear_band(const struct plane *plane, int top, int bottom);

static inline float *
plane_row(const struct plane *plane, int y)
{
	return plane->pixels + y * plane->stride;
}

static inline void
plane_swap(struct plane *a, struct plane *b)
{
	const struct plane kept = *a;

	*a = *b;
	*b = kept;
}

/* Of the pixel at a place, or the nearest to it, in any plane of this size. */
static inline ptrdiff_t
plane_offset(const struct plane *plane, float x, float y)
{
	return (int)clampf(y, 0, (float)plane->height - 1) * plane->stride +
	       (int)clampf(x, 0, (float)plane->width - 1);
}

static inline float
plane_pick(const struct plane *plane, float x, float y)
{
	return plane->pixels[plane_offset(plane, x, y)];
}

/* Where a place falls among the pixels of any plane of one size. */
struct tap {
	ptrdiff_t offset;
	float right, down;
};

static inline struct tap
plane_tap(const struct plane *plane, float x, float y)
{
	x = clampf(x - 0.5f, 0, (float)plane->width - 1);
	y = clampf(y - 0.5f, 0, (float)plane->height - 1);
	return (struct tap){(int)y * plane->stride + (int)x, x - (float)(int)x, y - (float)(int)y};
}

/* Bilinear. The plane must have been padded. */
static inline float
plane_read(const struct plane *plane, struct tap tap)
{
	const float *upper = plane->pixels + tap.offset, *lower = upper + plane->stride;
	const float above = upper[0] + (upper[1] - upper[0]) * tap.right;

	return above + (lower[0] + (lower[1] - lower[0]) * tap.right - above) * tap.down;
}

static inline float
plane_sample(const struct plane *plane, float x, float y)
{
	return plane_read(plane, plane_tap(plane, x, y));
}
