/* A pixel as four floats, for blending, and the way to it from images and back. */
#pragma once

#include "base/simd.h"
#include "image/image.h"
#include "math/quartet.h"

/* Values as stored, with integers from 0 to 1, times alpha. Grey fills all three colours. */
typedef float rgba __attribute__((vector_size(16)));

enum { RGBA_ALPHA = 3 };

static inline rgba
rgba_lesser(rgba a, rgba b)
{
	for (int i = 0; i < 4; i++)
		a[i] = a[i] < b[i] ? a[i] : b[i];
	return a;
}

static inline rgba
rgba_greater(rgba a, rgba b)
{
	return -rgba_lesser(-a, -b);
}

/* So many pixels of a row. What is not finite becomes 0, and a backdrop is opaque. */
SIMD_DECLARE(void, rgba_load, (quartet * to, const struct image *image, int x, int y, int count));

/* Integers are rounded and clipped. An image without alpha shows black behind the pixels. */
SIMD_DECLARE(void, rgba_store,
             (struct image * image, int x, int y, const quartet *from, int count));
