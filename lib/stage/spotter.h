/* Measures the subject of a scene for the camera, frame after frame. */
#pragma once

#include "scene/placement.h"
#include "stage/follow.h"

/* Start with {.figures_only = ...}. */
struct spotter {
	bool figures_only; /* scenery is not the subject */

	placements placed;
	LIST(struct memo) memos; /* so that what stands still is measured once */
	struct vec3 back;
	uint64_t tick;
};

/* Takes in every shape of the subject. The sighting's box is empty if none is visible. */
bool spotter_sight(struct spotter *spotter, struct scene *scene, const struct framing *framing,
                   struct sighting *sighting, struct error *err);

/* The sighting of a box. */
struct sighting sighting_of_box(struct bounds box, const struct framing *framing);

void spotter_free(struct spotter *spotter);
