/* Drawing the tiles of plates, with trace's own means. */
#pragma once

#include "impostor/inventory.h"
#include "impostor/plate.h"

/* Tiles that lie together, and are drawn as one. */
struct print {
	struct plate *plate;
	struct tile_span span;
};

struct bench;

/* Empty when zeroed. */
struct darkroom {
	const struct renderer *renderer;
	struct bench *benches; /* one for each thread */
	int threads;

	struct shot scenery; /* it borrows all but its world, which may lack the movers */
	struct ray_world *still;
	LIST(struct ray_item) still_items;
	LIST(struct finish) holed, matte; /* of the stocks that show only some things */

	LIST(struct print) prints;
	long pixels; /* drawn for this frame */
};

/* Starts a frame. The shot must be arranged. `holes` says whether any plate is to show only some
 * things. */
bool darkroom_prepare(struct darkroom *darkroom, const struct renderer *renderer,
                      const struct inventory *inventory, bool holes, struct error *err);

/* Notes the plate's wanted tiles, if it has any. */
bool darkroom_order(struct darkroom *darkroom, struct plate *plate, struct error *err);

/* Draws all that have been noted. */
bool darkroom_print(struct darkroom *darkroom, struct error *err);

void darkroom_free(struct darkroom *darkroom);
