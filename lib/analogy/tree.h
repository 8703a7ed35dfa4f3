/* A balanced k-d tree of descriptors, which answers with the one leaf that a query falls in. */
#pragma once

#include "analogy/features.h"

/* A pixel of the example. */
struct analogy_spot {
	int16_t x, y;
};

struct analogy_split {
	int16_t axis, value;
};

/* Empty when zeroed. */
struct analogy_tree {
	int depth;
	size_t count;
	struct analogy_split *splits; /* the root is 1, and the children of n are 2n and 2n + 1 */
	struct analogy_spot *spots;   /* leaf after leaf */
};

/* Takes a descriptor for each pixel, in rows. Of a large picture it holds a sample. */
bool analogy_tree_build(struct analogy_tree *tree, const struct analogy_descriptor *descriptors,
                        int width, int height, int threads, struct error *err);

void analogy_tree_free(struct analogy_tree *tree);

/* Where the spots of a node start, by its depth and its place among those of that depth. */
static inline size_t
analogy_tree_start(const struct analogy_tree *tree, int depth, size_t place)
{
	return (size_t)((uint64_t)place * tree->count >> depth);
}

/* The place of a query's leaf. */
static inline size_t
analogy_tree_leaf(const struct analogy_tree *tree, const struct analogy_descriptor *query)
{
	size_t node = 1;

	for (int i = 0; i < tree->depth; i++)
		node = 2 * node +
		       (query->along[tree->splits[node].axis] >= tree->splits[node].value);
	return node - ((size_t)1 << tree->depth);
}
