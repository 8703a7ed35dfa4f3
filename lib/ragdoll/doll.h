/* One rag doll, and the steps by which it is made. Places and lengths are in world space. */
#pragma once

#include "anim/mannequin.h"
#include "convex/hull.h"

enum role {
	ROLE_NONE, /* no body: it goes with the one above it */
	ROLE_OTHER,
	ROLE_PELVIS,
	ROLE_CHEST,
	ROLE_HEAD,
	ROLE_ARM,
	ROLE_FOREARM,
	ROLE_HAND,
	ROLE_THIGH,
	ROLE_SHIN,
	ROLE_FOOT,
};

enum { HELD_KEYS = 5 };

/* What a doll knows of one bone. */
struct member {
	struct thing *node; /* in this frame; NULL once it has been dropped */
	bool is_inside;     /* at or under the doll's node */
	enum role role;
	int carrier; /* the body at or above it, or NO_BONE */
	bool is_loose;
	const struct human *human; /* of a person's bone; borrowed */

	bool is_bare;      /* any shapes in its tree are mere props */
	bool wants_limits; /* a ball that came with none */
	bool wants_friction;
	double given_mass; /* its own, or else that of its links */

	double span;         /* how far the shapes and the skin that it moves reach from it */
	double shape_volume; /* roughly, of those shapes */
	double volume;       /* of a body, with all that it carries */
	struct vec3 centre;  /* of that */
	double mass;

	struct value held[HELD_KEYS]; /* the pose in which a bone that is no body went limp */
};

/* A point of a skin, and the bone that it goes with. */
struct speck {
	struct vec3 place;
	int bone;
};

typedef LIST(struct speck) specks;

/* Empty when zeroed. It must not move. */
struct doll {
	char *name; /* of the node that asked for it */
	uint64_t id;
	double mass; /* that was asked for, or 0 */
	bool is_limp;

	struct skeleton skeleton; /* watched until it goes limp */
	struct mannequin mannequin;
	struct member *members; /* these two have one a bone */
	struct affine *pose;
	LIST(char *) pads; /* the hidden shapes' names, or NULL: two a bone, then two a piece */
};

/* Studies the skeleton under a node, and chooses its bodies. The scene must be posed. */
bool doll_open(struct doll *doll, struct scene *scene, const struct thing *node, struct error *err);

/* Learns how a person's head, hands and feet sit, from all the poses that have been seen. */
void doll_learn(struct doll *doll, struct vec3 up);

/* Fits the hidden shapes to the present pose, and finds each body's volume and centre. */
bool doll_pad(struct doll *doll, struct scene *scene, struct error *err);

/* Shares out the mass, and gives the joints friction to suit. */
bool doll_weigh(struct doll *doll, struct scene *scene, double density, struct error *err);

/* A robot's masses are on its links, which are nodes right under its joints. */
double doll_mass_of_links(const struct thing *joint);

/* Gives limits to the balls that had none. They take in the present pose. */
bool doll_limit(struct doll *doll, struct scene *scene, struct error *err);

void doll_free(struct doll *doll);

/* Fills in each member's span and shape_volume, and lists points of the skin. */
bool flesh_survey(struct doll *doll, struct scene *scene, specks *skin, struct error *err);

/* A simple hull of the skin that a body carries, in its space; NULL if too little, or on error. */
struct hull *flesh_wrap(const struct doll *doll, const specks *skin, int body, struct error *err);

/* The bone at or above a node, or NO_BONE. */
int doll_bone_over(const struct doll *doll, const struct thing *node);

static inline int
doll_size(const struct doll *doll)
{
	return (int)doll->skeleton.bones.count;
}

/* The body from which a body hangs, or NO_BONE. */
static inline int
doll_body_above(const struct doll *doll, int body)
{
	const int parent = doll->skeleton.bones.items[body].parent;

	return parent == NO_BONE ? NO_BONE : doll->members[parent].carrier;
}
