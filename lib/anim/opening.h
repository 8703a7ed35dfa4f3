/*
 * Finds the frames that many captures put before the motion: a T-pose or another rest pose, held
 * for a while, from which the skeleton jumps to its first real one.
 */
#pragma once

#include "anim/skeleton.h"

enum { OPENING_STEPS = 64 };

/* Ready when zeroed. */
struct opening {
	struct affine *pose, *previous;
	long held;                   /* frames in the first pose */
	double steps[OPENING_STEPS]; /* how far the joints moved in each frame after those */
	int step_count;
	double fps;
};

/* Call it for every frame. It does no work once the motion is under way. */
bool opening_watch(struct opening *opening, const struct skeleton *skeleton, struct scene *scene,
                   struct error *err);

/* How many frames come before the motion; 0 if it starts at once. */
long opening_length(const struct opening *opening);

void opening_free(struct opening *opening);
