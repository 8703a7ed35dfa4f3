/* What each body, part and bond of a world stands for in the scene. */
#pragma once

#include "physics/world.h"
#include "simulation/site.h"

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
