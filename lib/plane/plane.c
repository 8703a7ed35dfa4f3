#include "plane/plane.h"

#include <string.h>

#include "base/simd.h"

static size_t
extent_of(const struct plane *plane)
{
	return (size_t)plane->stride * (size_t)(plane->height + 2 * PLANE_BORDER);
}

static bool
resize(struct plane *plane, int width, int height, struct error *err)
{
	plane->width = width;
	plane->height = height;
	plane->stride =
		(width + WIDEST_VECTOR - 1) / WIDEST_VECTOR * WIDEST_VECTOR + 2 * PLANE_BORDER;
	const size_t needed = extent_of(plane) + WIDEST_VECTOR;

	if (needed > plane->capacity) {
		free(plane->memory);
		plane->memory = memory_new_aligned(needed, sizeof(float), err);
		plane->capacity = plane->memory ? needed : 0;
	}
	plane->pixels = plane->memory ? plane->memory + PLANE_BORDER * (plane->stride + 1) : NULL;
	return plane->memory != NULL;
}

bool
planes_resize(struct plane *planes, int count, int width, int height, struct error *err)
{
	for (int i = 0; i < count; i++)
		if (!resize(&planes[i], width, height, err))
			return false;
	return true;
}

void
planes_free(struct plane *planes, int count)
{
	for (int i = 0; i < count; i++) {
		free(planes[i].memory);
		planes[i] = (struct plane){0};
	}
}

void
plane_pad(const struct plane *plane)
{
	const size_t size = (size_t)plane->stride * sizeof(float);

	for (int y = 0; y < plane->height; y++) {
		float *row = plane_row(plane, y);
		const float first = row[0], last = row[plane->width - 1];

		for (int x = -PLANE_BORDER; x < 0; x++)
			row[x] = first;
		for (ptrdiff_t x = plane->width; x < plane->stride - PLANE_BORDER; x++)
			row[x] = last;
	}
	for (int y = 0; y < PLANE_BORDER; y++) {
		memcpy(plane_row(plane, -1 - y) - PLANE_BORDER, plane->pixels - PLANE_BORDER, size);
		memcpy(plane_row(plane, plane->height + y) - PLANE_BORDER,
		       plane_row(plane, plane->height - 1) - PLANE_BORDER, size);
	}
}

void
planes_pad(const struct plane *planes, int count)
{
	for (int i = 0; i < count; i++)
		plane_pad(&planes[i]);
}

void
plane_fill(const struct plane *plane, float value)
{
	for (ptrdiff_t x = 0; x < plane->stride; x++)
		plane->memory[x] = value;
	for (int y = 1; y < plane->height + 2 * PLANE_BORDER; y++)
		memcpy(plane->memory + y * plane->stride, plane->memory,
		       (size_t)plane->stride * sizeof value);
}

void
plane_copy(const struct plane *to, const struct plane *from)
{
	memcpy(to->memory, from->memory, extent_of(from) * sizeof(float));
}

bool
planes_copy(struct plane *to, const struct plane *from, int count, struct error *err)
{
	if (!planes_resize(to, count, from->width, from->height, err))
		return false;
	for (int i = 0; i < count; i++)
		plane_copy(&to[i], &from[i]);
	return true;
}

bool
planes_add_color(struct plane planes[4], struct error *err)
{
	plane_swap(&planes[1], &planes[3]);
	return planes_copy(&planes[1], planes, 1, err) && planes_copy(&planes[2], planes, 1, err);
}

void
plane_clear_band(const struct plane *plane, int top, int bottom)
{
	memset(plane_row(plane, top) - PLANE_BORDER, 0,
	       (size_t)((bottom - top) * plane->stride) * sizeof(float));
}
