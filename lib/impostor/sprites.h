/* A planar impostor for each object (Schaufler and Stürzlinger 1996). The ground is left to the
 * caller. */
#pragma once

#include "impostor/card.h"

/* Empty when zeroed. */
struct sprites {
	LIST(struct likeness) objects;
	long version; /* of the inventory */
};

bool sprites_paste(struct sprites *all, struct cache *cache, struct error *err);

void sprites_free(struct sprites *all);
