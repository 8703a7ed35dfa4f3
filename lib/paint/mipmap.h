/* A picture at every size from its own down to one texel (Williams 1983). */
#pragma once

#include "image/image.h"
#include "scene/schema.h"

enum { MIPMAP_LEVELS = 16 };

/* What the four channels of a texel are made to hold. Only colours lose their sRGB curve. */
enum mipmap_content {
	CONTENT_COLOR,    /* linear RGB up to 1; alpha is ignored */
	CONTENT_COVERING, /* the same times alpha, and alpha */
	CONTENT_RADIANCE, /* linear RGB up to 65,000 */
	CONTENT_DATA,     /* the stored numbers */
	CONTENT_MASK,     /* alpha in all three, or if that is 1 all over, the stored grey */
	CONTENT_SLOPES,   /* MIPMAP_FLAT plus half the rise of that grey per texel, right and up */
};

#define MIPMAP_FLAT (32768.0f / UINT16_MAX)

/* Radiance is coded as the middle 16 bits of a float, counted from the smallest that is kept. */
#define MIPMAP_DIMMEST 0x1p-16f
enum { MIPMAP_DIMMEST_BITS = (127 - 16) << 23, MIPMAP_RADIANCE_SHIFT = 12 };

/*
 * Each level is half the size of the one before, rounded down. It runs from the bottom row up, and
 * has a border of one texel that holds what lies beyond its edges. Empty when zeroed.
 */
struct mipmap {
	uint16_t (*texels)[4];
	int width, height, level_count;
	int32_t starts[MIPMAP_LEVELS]; /* of the levels, at the corners of their borders */
	enum texture_wrap wrap;
	bool is_radiant; /* the codes are radiance; otherwise they run evenly from 0 to 1 */
	bool has_alpha;  /* it is a covering that is less than opaque somewhere */
};

/* The mip-map must be empty. */
bool mipmap_build(struct mipmap *mipmap, const struct image *image, enum mipmap_content content,
                  enum texture_wrap wrap, struct error *err);

void mipmap_free(struct mipmap *mipmap);
