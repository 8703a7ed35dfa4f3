/*
 * A hierarchy over boxes along the axes, four to a node, and built in linear time. It works in
 * single precision, so it may also visit boxes that miss by a rounding error. Several threads may
 * search it at once.
 */
#pragma once

#include "geom/shape.h"
#include "volume/morton.h"

/* Empty when zeroed. */
struct box_tree {
	LIST(struct box_node) nodes; /* each before its children */
	struct morton order;
};

/* These return false to end the search, which then returns false too. */
typedef bool box_visitor(void *context, uint32_t item);
typedef bool box_pair_visitor(void *context, uint32_t a, uint32_t b);

/* Builds it afresh, keeping the memory. No box may be empty, or beyond the range of a float. */
bool box_tree_build(struct box_tree *tree, const struct bounds *boxes, size_t count,
                    struct error *err);

/* The same, where the items are the faces of a mapped mesh. */
bool box_tree_build_faces(struct box_tree *tree, const struct mesh *mesh, const struct affine *map,
                          struct error *err);

/* Takes new places for the same faces. */
void box_tree_refit_faces(struct box_tree *tree, const struct mesh *mesh, const struct affine *map);

/* Visits the items that touch or overlap a box, which may be endless. */
bool box_tree_near(const struct box_tree *tree, struct bounds box, box_visitor *visit,
                   void *context);

/*
 * Visits the pairs that do so, one item from each tree; or, given one tree twice, each pair once.
 */
bool box_tree_pairs(const struct box_tree *a, const struct box_tree *b, box_pair_visitor *visit,
                    void *context);

void box_tree_free(struct box_tree *tree);
