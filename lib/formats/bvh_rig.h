/*
 * A scene as the joints of a BVH file, followed through its frames.
 *
 * BVH has no scales, and no rotations at rest. So it is made from world poses: each joint's place,
 * and how it has turned since it was declared. Mere points never turn, so theirs are made up.
 */
#pragma once

#include "anim/aim.h"
#include "formats/export_parts.h"

enum { NO_LINK = -1 };

/* In the world, or relative to the parent. */
struct bvh_stance {
	struct vec3 place;
	struct quat turn;
};

struct bvh_link {
	char *name; /* NULL for a root that only gathers the others */
	int parent; /* or NO_LINK */
	int child_count, depth;
	const char *order;
	struct quat unrest; /* undoes the world rotation at rest */
	bool is_site;

	int bone;   /* of the skeleton, if its turn is made up; or NO_BONE */
	bool turns; /* by itself, at some time */

	struct bvh_stance local; /* now */
	double angles[3];        /* the same turn: degrees, in the order in which they are made */
	struct vec3 offset;      /* in the first frame */
	struct vec3 mean;        /* of all the frames */
	double stray;            /* the farthest that it has been from its offset */
	double lock[3];          /* how near gimbal lock it comes, up to 1, by middle axis */
};

/* Start with {.exporter = ...}. */
struct bvh_rig {
	struct exporter *exporter;
	LIST(struct bvh_link) links; /* each followed by all that are under it */
	struct bvh_stance *stances;  /* of one frame, in the world */
	struct spool frames;
	struct skeleton points; /* empty if there are joints */
	struct aim aim;
};

/* Finds the links, and measures them over all the exporter's frames. */
bool bvh_rig_watch(struct bvh_rig *rig, struct error *err);

/* Gives each link its local stance in a frame. They must be recalled in order. */
bool bvh_rig_recall(struct bvh_rig *rig, size_t frame, struct error *err);

void bvh_rig_free(struct bvh_rig *rig);
