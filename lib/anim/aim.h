/* Rotations for a skeleton of mere points, which turn each bone from a pose at rest to its place.
 */
#pragma once

#include "anim/skeleton.h"

struct aim_bone {
	struct vec3 rest; /* from its parent, in the world */
	int lead;         /* the child that it points at, or NO_BONE */

	/* For a thigh or an upper arm: the ankle or wrist, and the way in which that swings at
	 * rest. */
	int end;
	struct vec3 bend;

	struct vec3 place; /* the caller's to fill in */
	struct quat turn;  /* in the world; the identity at rest */
	struct quat local; /* the same, relative to its parent */
};

/* Empty when zeroed. */
struct aim {
	const struct skeleton *skeleton;
	struct aim_bone *bones; /* one for each of the skeleton's */
};

/*
 * The skeleton must be measured, and outlive this. A person rests upright in a T, with its left
 * along x. Anything else rests as it was first watched.
 */
bool aim_open(struct aim *aim, struct skeleton *skeleton, struct vec3 up, struct error *err);

/* Whether a bone belongs to a linked tree. Others get no turn. */
bool aim_covers(const struct aim *aim, int bone);

/* Finds the turns for the present places. Unless it is the first, a pose carries on from the last.
 */
void aim_pose(struct aim *aim, bool is_first);

void aim_free(struct aim *aim);
