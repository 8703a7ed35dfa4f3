/* All that the threads need to draw one instant in one palette. They change only the pixels. */
#pragma once

#include "base/simd.h"
#include "paint/finish.h"
#include "shot/fog.h"
#include "shot/overlay.h"
#include "texel/pile.h"

/* What a denoiser goes by: the first surface that is no mirror or glass. Colours are linear RGB. */
struct guide {
	float albedo[3], normal[3];
	float glow[3]; /* the part of the pixel that is an emitter or the sky, seen directly */
	float depth;   /* along the ray; 0 for the sky */
	float relayed; /* the part, over all channels, that came by way of a further surface */
};

/* Which of each pixel's samples to take, and where their weighted sum goes. */
struct pass {
	int first, stride, count; /* the samples' numbers */
	int total;                /* over all passes; 0 to spend rays where they are needed */
	float weight;

	float *pixels; /* linear RGB, and with four channels the coverage; not divided by that */
	int channels;
	bool adds;             /* to what is there */
	const uint8_t *wanted; /* for path tracing: the pixels to draw, or NULL for all */
	struct guide *guides;  /* likewise: added to, or NULL */
};

struct shot {
	int width, height;
	int layer; /* that its view is to show, from 0 */
	struct view view;
	struct lighting lighting;
	struct paintwork paintwork;
	struct ray_world *world;
	const struct ray_item *items; /* that it was made from */
	bool repeats; /* the last shot that was drawn in this way had the same lights and shapes */
	bool hides_sky; /* from camera rays that hit nothing, and from a plane that fades */

	/* Billboards and points, which are the same at every instant of a frame. */
	const struct overlay *overlay; /* NULL if none is in view */
	bool hides_overlay;            /* it is a hole in the picture */
	const struct fog *fogs;
	const struct lamp *embers; /* see fog_find_ember */
	size_t fog_count, ember_count;

	struct pile pile; /* each of its coats also has an item in the world, for its finish */

	struct pass pass;
	float to_rgb[3][3];  /* the palette's */
	float palette_share; /* one over the count of palettes */
};

/* A clipped view is clear only where it shows nothing, so there a plane fades into haze. */
static inline bool
shot_hides_haze(const struct shot *shot)
{
	return shot->hides_sky && !shot->view.is_clipped;
}

/* Whether light may be dimmed on its way, by more than shapes. */
static inline bool
shot_is_hazy(const struct shot *shot)
{
	return shot->fog_count > 0 || pile_is_deep(&shot->pile);
}
