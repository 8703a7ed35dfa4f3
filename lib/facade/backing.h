/* Drawing one view, over what stands in where no photograph sees. */
#pragma once

#include "facade/atlas.h"

enum { BACKING_BANDS = 128 };

/*
 * The background's mean colours lie in bands, evenly from -1 to 1 in the root of the sine of their
 * height, so that the horizon is sharp. Empty when zeroed.
 */
struct backing {
	struct atlas atlas; /* a coarse one, for the shapes */
	float bands[3][BACKING_BANDS + 1];
	bool is_marked; /* it is all magenta instead */
};

bool backing_prepare(struct backing *backing, const struct site *site, struct error *err);

/* Into three planes of the projector's size, in sRGB. That is in the site's space. */
SIMD_DECLARE(bool, site_draw,
             (const struct site *site, const struct backing *backing,
              const struct projector *projector, const struct plane *colors, struct error *err));
