/* The triangles of a small mesh, placed in the world to be tested one after another. */
#pragma once

#include "base/memory.h"
#include "ray/solid.h"

/* A triangle, or two that make a parallelogram. Each row is a linear function of a point. */
struct ray_panel {
	float height[4];
	float u[4], v[4]; /* from -0.5 to 0.5 along the edges from one corner */
	float steepness;  /* the most that either changes in a unit of length */
	bool is_pair;

	/* Of the triangle at that corner and of the other: the weights of their own vertices. */
	int32_t item, faces[2];
	float weights[2][2][4]; /* linear functions of u and v */
};

typedef LIST(struct ray_panel) ray_panels;

bool ray_panels_add(ray_panels *panels, const struct mesh *mesh, const struct affine *map, int item,
                    struct error *err);
