/* The skeleton that is fitted: its tree, its rest pose and how freely each joint turns. */
#pragma once

#include "fit/spacing.h"

enum {
	NO_STRUT = -1,
	LEFT_OUT = -2, /* the parent of a strut that sorting is to remove, with all under it */
};

/* A joint, with the bone that joins it to its parent. Lengths are in the world's unit. */
struct strut {
	int parent;      /* an earlier strut once they are sorted, or NO_STRUT */
	int point;       /* that it follows, or NO_POINT */
	int named_after; /* the same, even if that is never seen */
	struct thing *node;

	enum joint_type type;
	bool roams;         /* its offset is free, as a root's is */
	struct vec3 offset; /* at rest, in its parent's axes */
	struct quat rest;   /* its rotation at rest, in the same */
	struct vec3 axis;   /* a hinge's, a slider's or a saddle's own */
	double least, most; /* radians or lengths, from the rest */
	double start, step; /* its node's angle or slide at rest, and what 1 of that is here */

	/* A ball that is a knee or an elbow prefers to turn about this; otherwise it is zero. */
	struct vec3 hinge;

	/* Set by armature_prepare. */
	int end;             /* the struts under it come before this one */
	struct vec3 lead;    /* the bone that it carries, if it has just one, or else zero */
	struct vec3 axes[3]; /* its own, with any lead first and any hinge second */
	double stiffness[3]; /* about them: one over the square of the radians that are usual */
};

/* Empty when zeroed. */
struct armature {
	LIST(struct strut) struts;
	double size;  /* as in struct spacing */
	double noise; /* how far from its strut a point is expected to be; never 0 */
};

/* Adds a ball joint, at its parent and unturned. */
bool armature_add(struct armature *armature, int parent, int point, struct error *err);

/* Puts each strut straight before those under it, keeping the order of siblings. */
bool armature_sort(struct armature *armature, struct error *err);

/* Works out the rest of each strut, once they are sorted and after any change to them. */
void armature_prepare(struct armature *armature);

/*
 * Lists up to `most` of the struts that show how one is turned: the nearest under it that have a
 * point, which in `row` is not missing unless that is NULL, and that are not where it is. Each
 * comes with its offset at rest, in the strut's own axes.
 */
struct witness {
	int strut;
	struct vec3 offset;
};
int armature_witnesses(const struct armature *armature, int strut, const struct sighting *row,
                       struct witness *found, int most);

void armature_free(struct armature *armature);
