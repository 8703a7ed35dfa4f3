/* Runs a scene's jump records. */
#pragma once

#include "scene/scene.h"

/* Empty when zeroed. */
struct jumps {
	LIST(struct jump *) plans;
	double end; /* the time at which the last is over */
};

/* Plans those that are new, and marks them as simulated. Call it after the declarations and in
 * every frame. */
bool jumps_adopt(struct jumps *jumps, struct scene *scene, struct error *err);

/* Poses their figures for the scene's present time. */
bool jumps_apply(struct jumps *jumps, struct scene *scene, struct error *err);

void jumps_free(struct jumps *jumps);
