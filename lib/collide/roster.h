/* The objects of a scene that may collide, kept up from frame to frame. */
#pragma once

#include "collide/footing.h"
#include "collide/part.h"

enum group { GROUP_NONE, GROUP_CHOSEN, GROUP_AGAINST };

enum sighting { SIGHTING_NONE, SIGHTING_NODE, SIGHTING_SHAPE };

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

struct roster_frame {
	LIST(struct object) objects; /* as declared */
	LIST(struct part) parts;
	footings footings;    /* if it sweeps */
	LIST(size_t) serials; /* the placement of each part */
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
	enum sighting *seen; /* the best so far, for each name */
	char cloud[61]; /* the start of the name of the first that was chosen; none can be tested */
};

/* An empty mesh among the chosen is an error. The objects last until the scene changes. */
bool roster_update(struct roster *roster, struct scene *scene, struct error *err);

/* A name that no update met is an error. */
bool roster_check_names(const struct roster *roster, const struct scene *scene, struct error *err);

/* Warns of each name that has stood for no shape in any update. Returns whether there is one. */
bool roster_warn_of_names(const struct roster *roster, const struct error *err);

/* Whether there is a pair to try, however far apart. With `self`, an object may be one. */
bool roster_has_pair(const struct roster *roster, bool self);

void roster_free(struct roster *roster);
