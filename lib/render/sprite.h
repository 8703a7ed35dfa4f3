/* Puffs as they fall on the picture. */
#pragma once

#include "render/puffs.h"

/*
 * A puff is an ellipse, over which it thins out as (1 - q)^3, where q is the squared distance from
 * its middle and 1 at its rim. A picture fills the square within that whose side is 1.
 */
struct sprite {
	float x, y;                /* in pixels */
	float inward[2][2];        /* from pixels, right and down, to its own u and v; by rows */
	float distance, thickness; /* along the ray to its middle, and from there to its ends */
	float color[3], opacity;   /* the first as it is lit */
	float glow[3];
	float lean[2];          /* how much brighter it is along u and v */
	float ragged, grain[2]; /* how far noise tears it, and where in the noise it lies */
	/* The pixels that it may touch, up to the second of each. */
	uint16_t left, right, top, bottom;
	uint32_t plume, point;
};

/* Empty when zeroed; release with list_free. */
typedef LIST(struct sprite) sprites;

/* Replaces the list's contents with the puffs that are in view. They must have been lit. */
bool sprites_project(sprites *all, const struct puffs *puffs, const struct shot *shot,
                     const struct moment *now, const struct shutter *shutter, struct error *err);

/* Where a point of a plume is in the world, and where it was in the frame before. */
void sprite_find_way(struct vec3 way[2], const struct plume *plume, size_t point,
                     const struct shutter *shutter);
