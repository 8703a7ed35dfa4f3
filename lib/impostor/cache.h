/* What every method works with: the view, the plates that it has, and the frame that it fills. */
#pragma once

#include "impostor/collage.h"
#include "impostor/params.h"

/* A card has pixels so many times finer than the frame's. */
#define CACHE_FINENESS 1.1

/* For each pixel of tolerance, the logarithm of how much a plate may be enlarged or shrunk. */
#define CACHE_STRETCH 0.35

/* Start with the first member. */
struct cache {
	const struct impostor_params *params;
	struct inventory inventory;
	struct rack rack;
	struct darkroom darkroom;
	struct collage collage;

	/* Of the frame being drawn. */
	const struct renderer *renderer;
	struct projector view;
	struct vec3 eye, velocity; /* for each frame */
	long frame;                /* counting those that have been drawn */
	long still_since;          /* the first of them with this very view */
	double horizon;            /* the most frames that a plate is expected to serve */
	long made;
	double worst; /* error, in pixels */
};

/* A blank plate that shows what is in a box. `window` is without its rim. NULL on error. */
struct plate *cache_make(struct cache *cache, uint64_t key, const struct projector *window,
                         struct bounds outer, enum stock stock, struct error *err);

/* Lays a plate under those so far, within an outline. The map is as in a pasting. */
bool cache_paste(struct cache *cache, struct plate *plate, struct mat3 map, struct outline outline,
                 double error, struct error *err);

/* The map for a plate that stands in a plane. With a normal of zero, it is endlessly far off. */
struct mat3 cache_map(const struct cache *cache, const struct plate *plate, struct vec3 point,
                      struct vec3 normal);

void cache_free(struct cache *cache);
