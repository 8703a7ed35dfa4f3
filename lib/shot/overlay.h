/*
 * What billboards and points put in front of each pixel, to be laid over every sample of it.
 *
 * A pixel keeps two slabs: all that is nearer than the surface at its middle, and all that is
 * further. A sample takes as much of each as lies before what it hits itself, so silhouettes stay
 * smooth behind smoke, and so do things that are blurred.
 */
#pragma once

#include "base/memory.h"

/* The numbers of a slab: its light in linear RGB, the share of light that it lets by, and the
 * distances from the eye at which it starts and ends. One that is empty ends at 0. */
enum { SLAB_LIGHT, SLAB_CLARITY = 3, SLAB_START, SLAB_END, SLAB_PLANES };

enum { OVERLAY_PLANES = 2 * SLAB_PLANES };

/* Empty when zeroed. */
struct overlay {
	int stride;         /* the width, rounded up to whole vectors */
	LIST(float) planes; /* for each row, so many floats for each number of each slab */
};

static inline float *
overlay_row(const struct overlay *overlay, int y)
{
	return overlay->planes.items + (size_t)y * OVERLAY_PLANES * (size_t)overlay->stride;
}
