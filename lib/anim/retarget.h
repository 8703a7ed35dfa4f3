/* Carries the pose of one skeleton over to another, of other names, proportions and rest pose. */
#pragma once

#include "anim/person.h"

/* A node of the target that turns as one of the source does. Both are indices into things. */
struct match {
	size_t from, to;
	int bone;           /* the source's, where it was matched as part of a person; or NO_BONE */
	struct quat offset; /* the target's world rotation is the source's, times this */
};

/* What keeps a foot where the source has its own. */
struct footing {
	size_t hip, knee, ankle, toe; /* of the target; the toe is the ankle if either has none */
	int from_ankle, from_toe;     /* bones of the source */
	struct quat foot_trim, thigh_trim; /* of the target */
};

/* Empty when zeroed. */
struct retarget {
	LIST(struct match) matches; /* parents first */
	struct person source;
	bool has_legs; /* both are people */
	struct footing feet[2];

	/* A place in the source's space is tilted, scaled and lifted into the target's. */
	struct match root;
	bool travels; /* and so the root moves as well as turns */
	struct quat tilt;
	double scale;
	struct vec3 up, lift;
};

struct retarget_job {
	struct puppet *source, *target;    /* at rest; their motion is studied */
	struct scene *source_rest, *trial; /* more copies of each; the second gets posed */
	const char *pairs;                 /* names in the source and the target, in turn */
};

/* Matches two people by their form, and anything else by its pairs, or failing those by name. */
bool retarget_match(struct retarget *retarget, const struct retarget_job *job, struct error *err);

/* Poses a copy of the target, which is at rest, after a posed copy of the source. */
bool retarget_pose(struct retarget *retarget, struct scene *source, struct scene *target,
                   struct error *err);

/* One step of that: turns a node of the posed target. The source's person must hold its pose. */
bool retarget_turn(const struct retarget *retarget, const struct match *match,
                   const struct scene *source, struct scene *target, struct error *err);

void retarget_free(struct retarget *retarget);
