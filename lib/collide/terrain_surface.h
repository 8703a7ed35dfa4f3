/* The triangles of a terrain, and how they join. */
#pragma once

#include "geom/graph.h"

/* Empty when zeroed. */
struct terrain_surface {
	size_t vertex_count, face_count;
	struct vec3 *places;
	uint32_t *faces;
	struct graph graph;
	float *bends; /* how much the faces around a vertex differ, in radians; 2 at a border */
	struct bounds bounds;
};

struct terrain_face {
	struct vec3 corners[3], normal;
	uint32_t vertices[3]; /* those that stand for the corners in the graph */
	double bend;          /* the most of its corners' */
};

/* Takes the faces. It then needs placing. */
bool terrain_surface_make(struct terrain_surface *surface, const struct mesh *mesh,
                          struct error *err);

bool terrain_surface_place(struct terrain_surface *surface, const struct mesh *mesh,
                           const struct affine *stretch, struct error *err);

/* False if it has no area. */
bool terrain_surface_face(const struct terrain_surface *surface, size_t index,
                          struct terrain_face *face);

/*
 * Whether the part of a face that is furthest along a unit direction can be touched from there: no
 * face that is joined to that part goes further.
 */
bool terrain_surface_exposes(const struct terrain_surface *surface, const struct terrain_face *face,
                             struct vec3 direction);

void terrain_surface_free(struct terrain_surface *surface);
