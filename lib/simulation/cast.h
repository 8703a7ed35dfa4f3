/* What each body, part and bond of a world stands for in the scene. */
#pragma once

#include "physics/world.h"
#include "scene/placement.h"

/* A rigid frame in metres. */
struct site {
	struct vec3 origin;
	struct quat turn;
};

struct body_role {
	struct thing *node; /* or NULL for the world itself, and for a copy made by an instance */
	uint64_t identity;
	struct vec3 centre; /* of mass, in the node's frame */

	bool is_lighter; /* than it was, by so much that its old impulses would fling it away */
	bool is_published;
	bool hangs;         /* by its joint */
	double burnt, fuel; /* the kilograms that were gone, and left, when the world was built */
	uint64_t heeded; /* the tick up to which its velocity, spin and target have been given to it
	                  */
};

struct part_role {
	uint64_t identity, shape_stamp;
	struct affine stretch;
	struct shape shape; /* without its arrays */
	struct bulk bulk;
	const struct thing *weighed_by; /* the node whose mass or density it shares in */
};

struct bond_role {
	uint64_t id;
	struct site sites[2]; /* of a tie, in the frames of its two nodes */
	double length;        /* as it started */
};

struct entry {
	uint64_t identity;
	size_t place;
};

typedef LIST(struct entry) roll;

/* The lists run beside those of the world. Empty when zeroed. */
struct cast {
	LIST(struct body_role) bodies;
	LIST(struct part_role) parts;
	LIST(struct bond_role) bonds;
	roll body_roll, part_roll, bond_roll; /* by identity */
};

/* Makes the rolls. */
bool cast_index(struct cast *cast, struct error *err);

/* The place of what has this identity, or SIZE_MAX. */
size_t roll_find(const roll *entries, uint64_t identity);

void cast_free(struct cast *cast);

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
