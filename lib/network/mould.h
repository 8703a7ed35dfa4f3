/* A closed mesh, as something to be filled with points. */
#pragma once

#include "network/mote.h"
#include "volume/box_tree.h"

struct mould {
	const struct mesh *mesh; /* borrowed, as the map is */
	const struct affine *map;
	struct box_tree tree;
	struct bounds box;
	double volume;
	double spacing; /* of the points; for the caller to set */
};

bool mould_make(struct mould *mould, const struct mesh *mesh, const struct affine *map,
                struct error *err);

/* Whether a place is inside, and not so near the surface that a point there would crowd others. */
bool mould_holds(const struct mould *mould, struct vec3 place);

/* Lets points spread out against the surface, so that they show its shape and not their lattice. */
bool mould_press(const struct mould *mould, mote_list *motes, struct error *err);

/* Safe on a zeroed struct. */
void mould_free(struct mould *mould);
