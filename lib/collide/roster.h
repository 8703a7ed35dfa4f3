/* The objects of a scene that may collide, kept up from frame to frame. */
#pragma once

#include "collide/part.h"
#include "scene/placement.h"

enum group { GROUP_NONE, GROUP_CHOSEN, GROUP_AGAINST };

/* A visible shape, or an instance with all the shapes that it copies. */
struct object {
	struct thing *owner;
	uint64_t id;
	size_t first, count; /* of its parts */
	struct bounds box;
	enum group group;
	bool has_mesh, has_changed;
};

struct roster_params {
	const char *const *names, *const *against; /* nodes, with all that is under them */
	size_t name_count, against_count;
	enum volume_kind volume;
	enum split_rule split;
	bool sweeps; /* keep the motion since the last update */
};

/* A placement, as far as its motion goes. */
struct footing {
	uint64_t identity;
	struct affine local;
	size_t above;
};

struct roster_frame {
	LIST(struct object) objects; /* as declared */
	LIST(struct part) parts;
	LIST(struct footing) footings; /* by placement, if it sweeps */
	LIST(size_t) serials;          /* the placement of each part */
};

/* Start with the params. */
struct roster {
	struct roster_params params;
	struct roster_frame now, before;
	long frame;
	bool follows_on; /* the last update was of the frame before, in the same shot */

	placements placed;
	LIST(enum group) groups; /* by placement */
	LIST(const struct placement *) shapes;
	LIST(struct shell *) shells; /* by their nodes' ids */
	glides glides;
	bool *seen; /* for each name */
};

/* An empty mesh among the chosen is an error. The objects last until the scene changes. */
bool roster_update(struct roster *roster, struct scene *scene, struct error *err);

/* A name that no update met is an error. */
bool roster_check_names(const struct roster *roster, const struct scene *scene, struct error *err);

void roster_free(struct roster *roster);
