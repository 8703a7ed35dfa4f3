/* The triangles of one node, with the hierarchy that all its instances share. */
#pragma once

#include "volume/hierarchy.h"

/* Start with the kind and split of the tree. */
struct shell {
	struct hierarchy tree;
	enum { SHELL_UNBUILT, SHELL_UNFITTED, SHELL_READY } state;

	struct mesh mesh;     /* in the node's own space; the arrays are those below */
	const float *earlier; /* the vertices in the frame before, if they count and have moved */
	struct bounds box;    /* of both */
	double reach;         /* of that box, from the origin */
	double stride;        /* the furthest that a vertex has moved */
	double grain;         /* the mean length of an edge */
	bool has_changed;     /* in the last update */

	uint64_t node, stamp; /* the node's id, and its last change of shape */
	uint64_t tick;        /* of the last update */
	bool is_wanted;
	LIST(float) vertices, former;
	LIST(uint32_t) faces;
};

/*
 * Takes a copy of the mesh, which must have a face, if the stamp is new. `sweeps` asks for the
 * motion since the last update to be kept.
 */
bool shell_update(struct shell *shell, const struct mesh *mesh, uint64_t stamp, bool sweeps,
                  struct error *err);

/* Builds or refits the tree, as its state asks. */
bool shell_prepare(struct shell *shell, struct error *err);

/* Safe on NULL. */
void shell_destroy(struct shell *shell);
