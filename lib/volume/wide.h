/* A node of a wide tree: eight oriented boxes, laid out to be tested at once. */
#pragma once

#include <stdint.h>

#include "math/affine.h"

enum { WIDE = 8 };

/* The rows of a node. Three unit axes of three rows each come first. */
enum { WIDE_CENTRE = 9, WIDE_HALVES = 12, WIDE_GIRTH = 15, WIDE_ROWS };

/* A child is a node's place in the tree, or the complement of a face. */
struct wide_node {
	float rows[WIDE_ROWS * WIDE];
	int32_t children[WIDE];
	uint32_t branches[WIDE]; /* which the children stand for */
	int count;
};

static inline struct vec3
wide_vector(const struct wide_node *node, int row, int child)
{
	const float *from = &node->rows[row * WIDE + child];

	return vec3(from[0], from[WIDE], from[2 * WIDE]);
}

static inline void
wide_set_vector(struct wide_node *node, int row, int child, struct vec3 v)
{
	node->rows[row * WIDE + child] = (float)v.x;
	node->rows[(row + 1) * WIDE + child] = (float)v.y;
	node->rows[(row + 2) * WIDE + child] = (float)v.z;
}

/* A child's box, as in volume/obb.h. */
static inline struct affine
wide_box(const struct wide_node *node, int child)
{
	const struct vec3 half = wide_vector(node, WIDE_HALVES, child);

	return (struct affine){vec3_scale(wide_vector(node, 0, child), half.x),
	                       vec3_scale(wide_vector(node, 3, child), half.y),
	                       vec3_scale(wide_vector(node, 6, child), half.z),
	                       wide_vector(node, WIDE_CENTRE, child)};
}

/* Its edges must be at right angles, and all or none of them have length. */
static inline void
wide_set_box(struct wide_node *node, int child, const struct affine *box)
{
	const struct vec3 half = {vec3_length(box->x), vec3_length(box->y), vec3_length(box->z)};

	wide_set_vector(node, 0, child, vec3_unit(box->x, vec3_axis(0)));
	wide_set_vector(node, 3, child, vec3_unit(box->y, vec3_axis(1)));
	wide_set_vector(node, 6, child, vec3_unit(box->z, vec3_axis(2)));
	wide_set_vector(node, WIDE_CENTRE, child, box->origin);
	wide_set_vector(node, WIDE_HALVES, child, half);
	node->rows[WIDE_GIRTH * WIDE + child] = (float)(half.x + half.y + half.z);
}
