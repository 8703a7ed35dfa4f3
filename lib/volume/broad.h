/* The broad phase: which of many boxes overlap. */
#pragma once

#include <stdint.h>

#include "base/memory.h"
#include "math/bounds.h"
#include "volume/box_tree.h"

enum broad_method { BROAD_TREE, BROAD_GRID, BROAD_OCTREE };

struct broad_item {
	struct bounds box; /* may be empty or endless */
	bool is_idle;      /* two idle items are never paired */
};

struct broad_pair {
	uint32_t a, b; /* a is the lower */
};

typedef LIST(uint32_t) broad_indices;

/* Start with the method. */
struct broad {
	enum broad_method method;
	LIST(struct broad_pair) pairs;

	/* Kept only for their memory. */
	LIST(struct broad_pair) spare;
	LIST(struct bounds) boxes;
	broad_indices bounded, endless, starts;
	struct box_tree busy, idle;
};

/* Lists in `pairs` those that touch or overlap, sorted by a and then by b. */
bool broad_find(struct broad *broad, const struct broad_item *items, size_t count,
                struct error *err);

void broad_free(struct broad *broad);
