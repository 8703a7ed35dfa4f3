/* The triangles of a small mesh, placed in the world to be tested one after another. */
#pragma once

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

/* With no more triangles than this in all its small meshes, a world makes panels of them. */
enum { RAY_MOST_PANELS = 64 };

/* Empty when zeroed. */
struct ray_panels {
	struct ray_panel items[RAY_MOST_PANELS];
	size_t count;
	struct bounds bounds; /* around them, */
	struct ray_box box;   /* and rounded */
	float extent;         /* its largest coordinate */

	/* Of each face: its outward normal in the world, and a spare. */
	float normals[RAY_MOST_PANELS][4];
	size_t face_count;
};

/* There must be room for the faces. Returns the first of their normals. */
const float *ray_panels_add(struct ray_panels *panels, const struct shape *mesh,
                            const struct affine *map, int item);
