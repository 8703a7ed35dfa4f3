/* From the placements of one instant to a shot's shapes and finishes. */
#pragma once

#include "shot/shot.h"
#include "shot/shutter.h"

/* What to show the camera. The rest is a hole in the picture, though it still casts shadows. */
enum showing {
	SHOW_ALL,
	SHOW_SUBJECT, /* all but the shadow catchers */
	SHOW_CATCHERS,
	SHOW_BARE_CATCHERS, /* with every other shape that does not glow taken away */
};

/* Start with the first member. */
struct scenery {
	bool planes_catch; /* every plane is a shadow catcher */
	LIST(struct ray_item) items;
	LIST(const struct placement *) sources; /* of each item */
};

bool scenery_catches(const struct scenery *scenery, const struct placement *placement);

/* Fills in the shot's view, world and finishes. The moment must outlast their use. */
bool scenery_arrange(struct scenery *scenery, struct shot *shot, const struct moment *moment,
                     enum showing showing, struct error *err);

void scenery_free(struct scenery *scenery);
