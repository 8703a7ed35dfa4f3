/* The work of the collide program: from a scene stream to a table, or to another scene. */
#pragma once

#include "base/range.h"
#include "collide/finder.h"

/* Ends with NULL. */
extern const char *const broad_names[];

struct collide_params {
	const char *const *paths; /* ends with NULL */
	const char *output;       /* or NULL */
	const char *stats;        /* where to write the counts of tests, or NULL */
	struct range range;
	int threads;

	enum query query;
	double within; /* in the scene's unit; infinite for every pair */
	bool lists, self;
	struct roster_params roster;
	enum broad_method broad;

	bool checks; /* a collision is an error, once all the frames are written */
	bool tints;  /* write the scene, with colliding objects in red */
	int level;   /* write the volumes at this level as a scene, unless it is negative */
	bool plain;
};

/* Params that do not go together are misuse. */
bool collide_stream(const struct collide_params *params, struct error *err);
