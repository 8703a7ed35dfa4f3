/* The solid shapes, each in its own space. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "math/bounds.h"

enum shape_type { SHAPE_CAPSULE, SHAPE_CYLINDER, SHAPE_BOX, SHAPE_PLANE, SHAPE_MESH };

/*
 * Runs along y from -half_length to +half_length, with a radius at each end. A capsule is the hull
 * of the two spheres there, so one of no length is a sphere; a cylinder has flat ends.
 */
struct rod {
	double half_length, bottom, top;
};

/* Borrowed arrays. Those after `faces` have an item a vertex, and may be NULL. */
struct mesh {
	const float *vertices; /* x, y, z */
	const uint32_t *faces; /* three vertices each, anticlockwise from outside */
	const float *normals;
	const float *uvs;    /* u to the right and v up, from 0 to 1 across a picture */
	const float *colors; /* linear RGB */
	size_t vertex_count, face_count;
	bool smooth;
};

struct shape {
	enum shape_type type;
	union {
		struct rod rod;
		struct vec3 half_size; /* of a box */
		struct mesh mesh;
	};
};

/*
 * How far the mapped shape reaches along a direction: the largest dot product with it. A plane and
 * an empty mesh reach minus infinity.
 */
double shape_reach(const struct shape *shape, const struct affine *map, struct vec3 direction);

/* The tight box around the mapped shape; empty for a plane. */
struct bounds shape_bounds(const struct shape *shape, const struct affine *map);

/* Where the map takes the corners of a face. */
void mesh_place_face(const struct mesh *mesh, size_t face, const struct affine *map,
                     struct vec3 corners[3]);

/* Fills in one unit normal a vertex, weighting each face by its area. */
void mesh_smooth_normals(const struct mesh *mesh, float *normals);
