/* Where the picture is taken from. */
#pragma once

#include "geom/camera.h"
#include "scene/placement.h"

/* The ray through the point (x, y), in pixels from the top left, is corner + x across + y down. */
struct view {
	float origin[3], corner[3], across[3], down[3];
	bool has_lens; /* so it matters where on the lens a ray starts */
};

/* A camera in the world. */
struct eye {
	struct vec3 position, back, up; /* the last two of unit length, and at right angles */
	enum projection projection;
	double shutter;
	double fov, aspect; /* as on a camera record */

	/*
	 * A point near the camera that seldom moves. Every position kept as floats is measured from
	 * it, so a scene far from the origin is as sharp as any other.
	 */
	struct vec3 anchor;
};

/* Options, which override the camera's record. */
struct view_params {
	const char *camera; /* NULL for the first visible one */
	int projection;     /* an enum projection; it and the rest are negative if not given */
	double aperture, focus, shutter;
};

#define VIEW_PARAMS_NONE ((struct view_params){NULL, -1, -1, -1, -1})

/* Start with the first member. */
struct viewfinder {
	struct view_params params;

	struct bounds seen; /* every place where shapes have been while there was no camera */
	uint64_t tick;      /* the last that was looked at */
};

/*
 * Finds the camera, or for a scene with none makes one that holds all that has been seen so far.
 * Call it for every frame, drawn or not. `aspect` is the picture's.
 */
bool viewfinder_follow(struct viewfinder *finder, const struct scene *scene, placements *placed,
                       double aspect, struct eye *eye, struct error *err);

struct view view_from(const struct eye *eye, int width, int height);
