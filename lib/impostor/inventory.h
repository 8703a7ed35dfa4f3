/* Where everything in the scene is, and which parts of space have changed since the last frame. */
#pragma once

#include "render/renderer.h"

/* One of the shot's items. */
struct piece {
	uint64_t identity, stamp;
	struct bounds box; /* empty for a plane, and for what cannot be seen */
	double shine;   /* radians that the way to the eye may turn for each pixel of tolerance */
	bool is_mover;  /* and has a layer for that */
	bool is_ground; /* a plane, or a thin slab at the bottom */
	bool is_source; /* of light */
	bool shows_others; /* in it or through it */
	bool has_changed;  /* since the last frame */
};

typedef LIST(struct piece) pieces;

/* An endless plane, of the points whose dot product with `normal` is `level`. */
struct flat {
	struct vec3 normal;
	double level, shine;
};

/* Empty when zeroed. */
struct inventory {
	bool parts_movers;
	pieces pieces, before;
	LIST(struct flat) flats;
	LIST(struct bounds) slabs; /* of the rest of the ground */
	struct bounds box;         /* of all the pieces */
	struct vec3 up;
	long version; /* rises whenever the scenery changes, and when it stops */
	bool had_changed;

	LIST(struct bounds) spoilt; /* what looks different, shadows and all */
	bool is_all_spoilt;
	bool is_busy; /* too much moves to look at where each shadow falls */

	/* As they were when all was last spoilt. */
	LIST(struct lamp) lamps;
	struct sky sky;
	struct vec3 anchor;
	uint64_t tick;
};

/* The shot must be arranged. Lights may drift for as long as that is within the tolerance. */
bool inventory_take(struct inventory *inventory, const struct renderer *renderer, double tolerance,
                    bool wants_layers, struct error *err);

/* Around the part of a plane that is in a box; it may be empty. */
struct bounds flat_within(const struct flat *flat, struct bounds box);

void inventory_free(struct inventory *inventory);
