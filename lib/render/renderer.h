/* Pictures of a scene, frame after frame. */
#pragma once

#include "base/range.h"
#include "direct/direct.h"
#include "image/image.h"
#include "path/tracer.h"
#include "render/scenery.h"
#include "render/splatter.h"
#include "sketch/sketch.h"

enum render_mode { RENDER_DIRECT, RENDER_PATH, RENDER_CEL, RENDER_FLAT, RENDER_WIREFRAME };

enum texel_drawing { TEXELS_VOLUME, TEXELS_GEOMETRY };

/* In the order of the enums, and ending with NULL. */
extern const char *const render_mode_names[], *const texel_drawing_names[];

struct renderer_params {
	int width, height; /* 0 for a size that suits the projection */
	enum render_mode mode;
	enum texel_drawing texels;
	int samples; /* camera rays a pixel; 0 for as many as the mode and the camera need */
	int bounces;
	int seed;
	struct view_params view;
	struct palette_params colors;
	struct sketch_params sketch;

	/* For path tracing. */
	double noise; /* a pixel this clean gets no more samples; 0 for no such test */
	double clamp; /* the most that bounced light may add to a sample; 0 for no limit */
	bool denoise;

	bool alpha;        /* leave the background out */
	bool planes_catch; /* and every plane, but for the shadows on it */
	bool gbuffer;
	int layers; /* of that */

	struct range range; /* of the frames to draw */
	int threads;
};

struct renderer_params renderer_defaults(void);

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
	struct direct direct;
	struct tracer tracer;
	struct sketch sketch;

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

static inline const struct image *
renderer_result(const struct renderer *renderer)
{
	return renderer->params.layers > 1 ? &renderer->stack : &renderer->picture;
}

/* After the last frame, warns of those with nothing in view, unless there has been an error. */
void renderer_report(const struct renderer *renderer, struct error *err);

/* Safe on a zeroed struct. */
void renderer_close(struct renderer *renderer);
