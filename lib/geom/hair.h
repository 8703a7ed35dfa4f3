/* The shape of one hair, by rule and without physics. */
#pragma once

#include "geom/roots.h"
#include "geom/tube.h"

enum { HAIR_MOST_STEPS = 256 };

struct hair_style {
	double length, radius;
	double taper;      /* the tip's radius over the root's */
	double vary;       /* the share of the length that a hair may lack */
	double spread;     /* the degrees that it may stray from the normal */
	struct vec3 comb;  /* which way it leans on the skin at rest, and how much */
	struct vec3 droop; /* which way it bends, however the skin has turned, and how much */
	double curl;       /* turns */
	size_t steps;      /* from 1 to HAIR_MOST_STEPS */
};

/* One mesh in two poses. Where it has no normals, its faces are flat. */
struct hair_skin {
	struct mesh rest, now;
};

/* Fills in the steps + 1 points of a hair, from its root. */
void hair_grow(struct vec3 *points, const struct hair_style *style, const struct hair_skin *skin,
               const struct root *root);

/* Which way is out of a mesh, at a root. */
struct vec3 hair_normal(const struct mesh *mesh, const struct root *root);

/* Adds a three-sided tube through such points, all of which has the uv and colour of its root. */
bool hair_add(struct mesh_buffer *buffer, const struct vec3 *points, const struct hair_style *style,
              const struct hair_skin *skin, const struct root *root, struct error *err);

/* How many vertices that adds. */
size_t hair_vertex_count(const struct hair_style *style);
