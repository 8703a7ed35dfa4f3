/*
 * Coherent image layers (Lengyel and Snyder 1997). Each moving thing, its highlights and its shadow
 * are sprites with rates and sizes of their own. The scenery is left to the caller.
 */
#pragma once

#include "impostor/fiducial.h"

struct layer;

typedef LIST(struct troop) troops;

/* Empty when zeroed. */
struct layers {
	troops movers, shadows;
	LIST(uint32_t) members;     /* of both */
	LIST(struct bounds) shaded; /* by each piece of the inventory; set only for movers */
	LIST(struct layer) layers;
	marks marks;
};

/* Movers whose boxes touch have no order in depth, so they share a layer; so do shadows that
 * overlap. */
bool impostor_layers_group(struct layers *layers, const struct cache *cache, struct error *err);

/* Follows that, once the darkroom is prepared. */
bool impostor_layers_paste(struct layers *layers, struct cache *cache, struct error *err);

void impostor_layers_free(struct layers *layers);
