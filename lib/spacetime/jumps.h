/* Runs a scene's jump records. */
#pragma once

#include "scene/scene.h"

/* Empty when zeroed. */
struct jumps {
	LIST(struct jump *) plans;
	double end; /* the time at which the last is over */
};

/* Checks and times those that are new, and marks them and their figures' bodies as simulated. Call
 * it after the declarations and in every frame. */
bool jumps_adopt(struct jumps *jumps, struct scene *scene, struct error *err);

/* Plans those that have just started, and poses their figures for the scene's present time. */
bool jumps_apply(struct jumps *jumps, struct scene *scene, struct error *err);

void jumps_free(struct jumps *jumps);
