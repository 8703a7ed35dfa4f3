/* What retarget_match works with, as it plans which node of the target follows which. */
#pragma once

#include "anim/retarget.h"

struct plan {
	struct match match;
	enum { PLAN_NONE, PLAN_ANATOMY, PLAN_PAIR } by;
};

struct matcher {
	struct retarget *retarget;
	const struct retarget_job *job;
	struct person target;
	struct plan *plans; /* by index into the target's things */
};

/* Plans two people by their form, all but the fingers, and sets the feet, root, scale and lift. */
void matcher_plan_people(struct matcher *matcher);

/* The node of a person's bone, in a copy of its scene. */
static inline const struct thing *
matcher_node(const struct scene *scene, const struct person *person, int bone)
{
	return scene_find(scene, person->skeleton.bones.items[bone].name);
}
