/* The poses of a scene as rigid frames in metres, and the stretch that those leave out. */
#pragma once

#include "scene/placement.h"

struct site {
	struct vec3 origin;
	struct quat turn;
};

/* The rotation of a posed node's parent, and -1 if that is mirrored too or else 1. */
struct quat site_turn_above(const struct thing *node);
double site_handedness(const struct thing *node);

/* Where a posed node is. */
struct site site_of_node(const struct thing *node, double unit);

/* The same for a copy too. */
struct site site_of_placement(const struct placement *placed, double unit);

/* A site as seen from another, and the reverse. */
struct site site_within(struct site outer, struct site site);
struct site site_outside(struct site outer, struct site site);

/* What is left of a map, without its origin and in metres, once a turn is taken out. */
struct affine site_stretch(const struct affine *map, struct quat turn, double unit);

bool stretch_is_same(const struct affine *a, const struct affine *b);
void stretch_vertices(const struct affine *stretch, const struct mesh *mesh, float *vertices);
