/* Pictures of a scene, frame after frame. */
#pragma once

#include "image/image.h"
#include "render/easel.h"
#include "render/scenery.h"
#include "render/splatter.h"

struct renderer;

/* Another way to fill in the picture's samples. */
struct shortcut {
	bool (*develop)(void *context, struct renderer *renderer, struct error *err);
	void *context;
};

struct renderer {
	struct image picture; /* linear RGB, with straight alpha if asked for, and tagged */
	struct image stack;   /* all its layers, one under another, if it has several */

	struct renderer_params params;
	struct viewfinder finder;
	placements placed;
	throngs clouds;
	struct shutter shutter;
	struct scenery scenery;
	struct splatter splatter;
	palettes palettes;
	struct shot shot;
	struct easel easel;
	struct shortcut shortcut; /* if any is set, once it is open */

	/* Of the frame being drawn. */
	const struct scene *scene;
	struct moment now;
	int moment_count;
	bool saw_shape;

	long empty_count, first_empty; /* of the frames with nothing in view */
};

/* The renderer must be closed, even after failure. */
bool renderer_open(struct renderer *renderer, const struct renderer_params *params,
                   struct error *err);

/*
 * Takes every frame in turn. Returns true if this one is in the range and is now in `picture`;
 * false if it is not, or on error.
 */
bool renderer_draw(struct renderer *renderer, struct scene *scene, struct error *err);

/* Fills in the picture's samples in the usual way. For a shortcut to fall back on. */
bool renderer_develop(struct renderer *renderer, struct error *err);

static inline const struct image *
renderer_result(const struct renderer *renderer)
{
	return renderer->params.layers > 1 ? &renderer->stack : &renderer->picture;
}

/* After the last frame, warns of those with nothing in view, unless there has been an error. */
void renderer_report(const struct renderer *renderer, struct error *err);

/* Safe on a zeroed struct. */
void renderer_close(struct renderer *renderer);
