/*
 * A hierarchy over the spheres of one item. It is built in a fraction of the time that Embree
 * takes, and a packet goes down it whole.
 */
#pragma once

#include "ray/tree.h"
#include "ray/world.h"

struct ray_ball {
	float centre[3], radius;
	int32_t index; /* its place as given */
};

/* Empty when zeroed. A leaf's `index` is its first ball, and minus its `axis` is their count. */
struct ray_ball_tree {
	ray_tree nodes; /* none if no ball has a size */
	LIST(struct ray_ball) balls;
};

/* Builds it afresh, keeping the memory. */
bool ray_ball_tree_build(struct ray_ball_tree *tree, struct ray_balls balls, struct error *err);

void ray_ball_tree_free(struct ray_ball_tree *tree);
