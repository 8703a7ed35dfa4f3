/* Runs a scene's key and track records. */
#pragma once

#include "anim/take.h"
#include "anim/timeline.h"

struct channel;

/* Empty when zeroed. */
struct animator {
	LIST(struct channel *) channels; /* one for each key that moves, as first met */
	struct names by_label;
	struct notes tracks; /* kept as text until their time comes */
	double end;          /* the time of the last key or sample, or 0 */
	struct location end_where;

	struct note note;
	struct motion motion;
};

/* Takes the keys and tracks out of the declarations, and offers the timeline their length. */
bool animator_open(struct animator *animator, struct timeline *timeline, struct error *err);

/* Takes in any new motion, gives every moving key its value at the scene's time, and settles. */
bool animator_apply(struct animator *animator, struct scene *scene, struct error *err);

void animator_free(struct animator *animator);
