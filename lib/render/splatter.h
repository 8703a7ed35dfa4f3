/* Billboards and points, drawn from front to back into a shot's overlay. */
#pragma once

#include "base/radix.h"
#include "image/image.h"
#include "render/sprite.h"

enum { SPLATTER_BAND = 16, SPLATTER_NOISE = 256 };

/* The sprite that shows most in a pixel. */
struct splatter_owners {
	LIST(float) weights; /* rows of the overlay's stride */
	LIST(int32_t) sprites;
};

/* Start with the first two members. */
struct splatter {
	int threads;
	bool finds_owners;

	struct puffs puffs;
	sprites all;
	struct overlay overlay;
	struct splatter_owners owners;

	/* The picture is drawn in bands of rows. Each has a run of `binned`, from near to far. */
	LIST(struct radix_key) binned, spare;
	LIST(size_t) ends;
	LIST(float) depths; /* a band's for each thread: the distance to what each pixel sees */
	LIST(float) noise;  /* a square that repeats, from about -1 to 1 */
	const struct shot *shot;
};

/*
 * Draws the puffs, which must have been gathered, and gives the shot its overlay and its fogs. The
 * shot must be arranged for `now`, and the shutter have compared that with the frame before.
 */
bool splatter_draw(struct splatter *splatter, struct shot *shot, const struct scene *scene,
                   const struct moment *now, const struct shutter *shutter, struct error *err);

/* For a drawing that was made without the overlay: lays over it all that is before its surfaces. */
void splatter_lay_over(const struct shot *shot, float *pixels, int channels);

/* Gives the pixels of a G-buffer that sprites cover their depth, id and motion. */
void splatter_survey(const struct splatter *splatter, struct image *picture,
                     const struct moment *now, const struct shutter *shutter);

void splatter_free(struct splatter *splatter);

/* A parallel_task, whose context is the splatter. */
SIMD_DECLARE(void, splatter_draw_band, (void *context, size_t band, int worker));
