/* The joints that a team of goals can move, taken out of a scene to be posed many times over. */
#pragma once

#include "ik/link.h"

enum goal_type {
	GOAL_PLACE,
	GOAL_POSE, /* a place and an orientation */
	GOAL_AIM,
};

struct goal {
	const struct thing *node;
	enum goal_type type;
	int end;
	struct vec3 position;
	struct quat turn;
	struct vec3 aim; /* in the end's space */
	double weight;
	double force; /* the root of its priority */

	int shoulder, elbow; /* of the limb that a pole steers, or NO_LINK */
	struct vec3 pole;

	double reach;    /* the length of its chain */
	int base;        /* the highest link of that which can move */
	bool is_bounded; /* nothing slides or travels */
};

/* Where a link is, in the space that the top of the rig hangs in. */
struct footing {
	struct vec3 position;
	struct quat turn;
};

/* The link that stays still in a re-rooted rig. */
struct anchor {
	int link; /* or NO_LINK */
	int top;
	double weight;
	bool holds;
	struct footing footing;
};

/* Empty when zeroed. */
struct rig {
	LIST(struct link) links; /* parents first */
	LIST(struct goal) goals; /* those of full weight first */
	size_t firm_count;       /* how many those are */
	struct anchor anchor;
	int freedom_count;
	double metre;
	double reach; /* a length to compare distances with angles by */

	/* Since the frame before. */
	bool moved_slightly; /* no goal is new or has gone far */
	double fading;       /* the largest share of its weight that one has lost */

	/* What is being solved. */
	size_t active_count;
	bool uses_poles;

	LIST(int) places; /* for each of the scene's things, 1 more than its link */
};

/* Brings `world` and `turn` up to date with the settings, after moving the top to suit the anchor.
 */
void rig_pose(struct rig *rig);

/* Where the settings put the anchor's link. The rig must be posed again. */
struct footing rig_find_footing(struct rig *rig);

/* Moves every link by its freedoms' steps. */
void rig_move(struct rig *rig, const double *steps);

/* The share of its length by which a posed goal's chain is short of straight. */
double rig_slack(const struct rig *rig, const struct goal *goal);

void rig_free(struct rig *rig);

/* These two hold only while the rig is being built. */
static inline int
rig_place_of(const struct rig *rig, const struct thing *node)
{
	return node ? rig->places.items[node->index] - 1 : NO_LINK;
}

static inline struct link *
rig_link_of(const struct rig *rig, const struct thing *node)
{
	return &rig->links.items[rig_place_of(rig, node)];
}
