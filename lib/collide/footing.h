/* How each node stands in its parent, in the terms that change steadily between two frames. */
#pragma once

#include "collide/glide.h"
#include "scene/placement.h"

/* An angle that counts whole turns. */
struct swivel {
	struct vec3 axis;
	double degrees;
};

struct footing {
	uint64_t identity;
	size_t above, leader; /* its parent and the node that it follows, or PLACEMENT_NONE */
	struct affine local;

	struct vec3 scale;
	struct quat rotation; /* with the hinge's */
	struct swivel hinge, orbit;
	struct vec3 arm;    /* what the orbit turns */
	struct vec3 offset; /* from the leader, or else the parent, along the parent's axes */
};

/* Empty when zeroed. */
typedef LIST(struct footing) footings;

/* Fills an empty list: one for each placement, and then any that those need. */
bool footings_list(footings *list, const placements *placed, const struct scene *scene,
                   struct error *err);

/* A place in the footings of one frame. */
struct foothold {
	const footings *list;
	size_t serial;
};

enum passage {
	PASSAGE_STILL,
	PASSAGE_MOVES,
	PASSAGE_BROKEN, /* it has changed its parents, and the glides are of no use */
};

/* Adds the glides that take a placement from one frame to the next. */
bool footings_glide(glides *list, struct foothold from, struct foothold to, enum passage *passage,
                    struct error *err);
