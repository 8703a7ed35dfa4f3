/* A style as a filter on a stream of images. */
#pragma once

#include "image/pass.h"
#include "npr/style.h"

struct studio {
	struct easel easel;
	const struct style *style;
	void *state;
	struct converter to_integers, to_floats;
	struct image picture;
};

/* The studio must not move, and must be closed. */
bool studio_open(struct studio *studio, struct image_filter *filter,
                 const struct npr_params *params, int threads, uint64_t seed, struct error *err);

/* Safe on a zeroed struct. */
void studio_close(struct studio *studio);

/* Bends the canvas a little, in a way of its own for each drawing. */
SIMD_DECLARE(void, studio_waver, (struct subject * subject));
