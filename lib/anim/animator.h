/* Runs the records of pegbar-motion(5): keys, tracks and paths, then plays, and then drives. */
#pragma once

#include "anim/drive.h"
#include "anim/score.h"
#include "anim/timeline.h"

/* Empty when zeroed. */
struct animator {
	uint64_t seed; /* of the noise in formulas; set it before opening */

	struct score score;
	LIST(struct playlist *) playlists;
	LIST(struct drive) drives;
	struct edit edit; /* the timeline's */
	bool has_frames;  /* that arrive, and may bring more motion */
	struct motion motion;
};

/* Takes the motion out of the declarations, and offers the timeline its length. */
bool animator_open(struct animator *animator, struct timeline *timeline, struct error *err);

/* Takes in any new motion, gives every moving key its value at the scene's time, and settles. */
bool animator_apply(struct animator *animator, struct scene *scene, struct error *err);

void animator_free(struct animator *animator);
