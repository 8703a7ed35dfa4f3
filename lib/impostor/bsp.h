/*
 * Hierarchical image caching (Shade and others 1996). Space is cut in two, again and again, and a
 * cell of any size may have a card for all that is in it.
 */
#pragma once

#include "impostor/cube.h"

struct cell;

/* Start with the first member. */
struct bsp {
	bool is_ground_only;
	struct cell *root;
	struct cube beyond; /* the sky, and planes on their way to the horizon */
};

bool bsp_paste(struct bsp *bsp, struct cache *cache, struct error *err);

/* Leaves it as it was at the start. */
void bsp_free(struct bsp *bsp);
