/* The convex hull of points, with at most a few hundred vertices and a polygon for each side. */
#pragma once

#include "base/memory.h"
#include "convex/convex.h"

struct hull_face {
	struct vec3 normal;
	double area;
	int first, count; /* of its corners, anticlockwise from outside */
};

/* An edge that leaves a vertex, and the face on its left. */
struct hull_link {
	int vertex, face;
};

struct hull {
	int vertex_count;
	struct vec3 *vertices;
	int *first_links; /* of each vertex, and one more */
	struct hull_link *links;
	LIST(struct hull_face) faces;
	LIST(int) corners;
	int starts[27]; /* the furthest vertex toward each neighbour of a cube */

	struct bulk bulk;
	double inner_radius, outer_radius; /* about the centre of the bulk */
};

/* Of one finite point or more. NULL on error. */
struct hull *hull_create(const struct vec3 *points, size_t count, struct error *err);

/* The vertex that is furthest along a direction. */
int hull_furthest(const struct hull *hull, struct vec3 direction);

/* Of the faces around a vertex, that which is turned most toward a direction. */
const struct hull_face *hull_facing(const struct hull *hull, int vertex, struct vec3 direction);

/* Safe on NULL. */
void hull_destroy(struct hull *hull);
