/* The options of trace: see pegbar-trace(1). */
#pragma once

#include "base/range.h"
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
