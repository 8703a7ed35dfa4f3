/* Pictures of a scene, frame after frame. */
#pragma once

#include "base/range.h"
#include "image/image.h"
#include "render/shot.h"

struct renderer_params {
	int width, height;
	int samples;        /* camera rays a pixel; 0 to spend them where they are needed */
	const char *camera; /* or NULL */
	struct range range; /* of the frames to draw */
	int threads;
};

struct renderer {
	struct image picture; /* linear RGB, and tagged */

	struct renderer_params params;
	struct viewfinder finder;
	textures pictures;
	placements placed;
	LIST(struct ray_item) items;
	struct shot shot;
	struct tile **tiles; /* one for each thread */
};

/* The renderer must be closed, even after failure. */
bool renderer_open(struct renderer *renderer, const struct renderer_params *params,
                   struct error *err);

/*
 * Takes every frame in turn. Returns true if this one is in the range and is now in `picture`;
 * false if it is not, or on error.
 */
bool renderer_draw(struct renderer *renderer, struct scene *scene, struct error *err);

/* Safe on a zeroed struct. */
void renderer_close(struct renderer *renderer);
