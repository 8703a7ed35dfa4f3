/*
 * A hierarchy of boxes over whole shapes. Embree's own would hand each ray to each solid or mesh by
 * a call of its own; this one takes a packet down whole.
 */
#pragma once

#include "base/memory.h"
#include "ray/solid.h"

enum { RAY_TREE_DEPTH = 64 };

struct ray_node {
	struct ray_box box;
	int32_t index; /* a leaf's place in the list; or the first of two children, which lies lower
	                  along the axis */
	int32_t axis;  /* negative in a leaf */
};

/* The root comes first. Empty when zeroed; release with list_free. */
typedef LIST(struct ray_node) ray_tree;

/* Builds it afresh over a list of places in `solids`. */
bool ray_tree_build(ray_tree *tree, const struct ray_solid *solids, const int *items, size_t count,
                    struct error *err);
