/* Where the picture is taken from. */
#pragma once

#include "geom/camera.h"
#include "scene/placement.h"

struct ray_world;

/* An eye fitted to a picture, as the vector code wants it. Places are in pixels from the top left.
 */
struct view {
	enum projection projection;
	float origin[3]; /* from the anchor */

	/*
	 * In perspective, the ray through (x, y) runs along corner + x across + y down. That is
	 * also where an orthographic ray starts, from the origin; it runs along `ahead`. Either
	 * step goes one unit deep.
	 */
	float corner[3], across[3], down[3], ahead[3];

	float axes[3][3]; /* right, up and back */
	float size[2];    /* of the picture */
	float pixel;      /* as in a projector */

	bool has_lens;     /* so it matters where on the lens a ray starts */
	float lens_radius; /* and that over the focus distance: */
	float lens_slope;

	int layer; /* rays start beyond so many of the surfaces that face them, */
	const struct ray_world *world; /* in this, */
	bool starts_close; /* or just before the first, and see nothing if there is none */

	/* Rays may see only what is inside one box and outside another. Both are from the origin.
	 */
	bool is_clipped;
	float outer[2][3], inner[2][3];
};

/* A camera in the world. */
struct eye {
	struct vec3 position, back, up; /* the last two of unit length, and at right angles */
	uint64_t identity;              /* of the camera's placement; 0 if the scene has none */

	/* As on a camera record. `height` and `focus` may be 0 where they do not matter. */
	enum projection projection;
	double fov, aspect, height, span, shift[2];
	double aperture, focus, shutter;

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

	struct bounds seen; /* every place where shapes have been while that mattered */
	uint64_t tick;      /* the last that was looked at */
};

/*
 * Finds the camera, or for a scene with none makes one that holds all that has been seen so far.
 * Call it for every frame, drawn or not. `aspect` is the picture's.
 */
bool viewfinder_follow(struct viewfinder *finder, const struct scene *scene, placements *placed,
                       double aspect, struct eye *eye, struct error *err);

/* Stands the eye where a camera with this map to the world is. */
void eye_place(struct eye *eye, const struct affine *world);

/* For a picture of this size, which `aspect` may have widened the view for. */
struct projector eye_projector(const struct eye *eye, int width, int height);

struct view view_from(const struct eye *eye, int width, int height);
