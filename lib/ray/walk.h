/* Taking a packet of rays down a ray_tree. For files named *_simd.c. */
#pragma once

#include "ray/cast.h"
#include "ray/tree.h"

/* Rays made ready for boxes, and the nodes that they have yet to visit. */
struct walk {
	struct lanes3 origin, pace;
	int falls[3]; /* 1 along each axis that the first ray goes down */
	int32_t waiting[RAY_TREE_DEPTH];
	int count;
};

static inline floats
pace_of(floats direction)
{
	return 1 / lanes_flip(lanes_max(lanes_abs(direction), lanes_of(1e-18f)), direction);
}

static inline void
walk_begin(struct walk *walk, const struct rays *rays)
{
	const unsigned first = lanes_bits(rays->active) & -lanes_bits(rays->active);

	walk->origin = rays->origin;
	walk->pace = (struct lanes3){pace_of(rays->direction.x), pace_of(rays->direction.y),
	                             pace_of(rays->direction.z)};
	walk->falls[0] = (lanes_bits((ints)rays->direction.x) & first) != 0;
	walk->falls[1] = (lanes_bits((ints)rays->direction.y) & first) != 0;
	walk->falls[2] = (lanes_bits((ints)rays->direction.z) & first) != 0;
}

/* Where the rays pass through the box within their reach. A negative reach passes through none. */
static inline ints
enters(const struct walk *walk, const struct ray_box *box, floats reach)
{
	const struct lanes3 a =
		lanes3_mul(lanes3_sub(lanes3_of(box->low), walk->origin), walk->pace);
	const struct lanes3 b =
		lanes3_mul(lanes3_sub(lanes3_of(box->high), walk->origin), walk->pace);
	const floats enter = lanes_max(lanes_max(lanes_min(a.x, b.x), lanes_min(a.y, b.y)),
	                               lanes_max(lanes_min(a.z, b.z), lanes_of(0)));
	const floats leave = lanes_min(lanes_min(lanes_max(a.x, b.x), lanes_max(a.y, b.y)),
	                               lanes_min(lanes_max(a.z, b.z), reach));

	return enter <= leave * 1.0000005f;
}

static inline void
walk_enter(struct walk *walk, const ray_tree *tree)
{
	walk->waiting[0] = 0;
	walk->count = tree->count > 0;
}

/* The next leaf that any ray comes near, roughly from front to back; NULL at the end. */
static inline const struct ray_node *
walk_to_leaf(struct walk *walk, const ray_tree *tree, floats reach, ints *near)
{
	for (int count = walk->count; count > 0;)
		for (const struct ray_node *node = &tree->items[walk->waiting[--count]];
		     lanes_any(*near = enters(walk, &node->box, reach));) {
			if (node->axis < 0) {
				walk->count = count;
				return node;
			}
			walk->waiting[count++] = node->index + !walk->falls[node->axis];
			node = &tree->items[node->index + walk->falls[node->axis]];
		}
	return NULL;
}
