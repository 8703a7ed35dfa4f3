/*
 * Makes a world afresh from a scene, with whatever goes on from the world before: how bodies move,
 * their shapes, and the impulses that hold them.
 */
#pragma once

#include "simulation/cast.h"
#include "soft/surroundings.h"

/* The first body is the world itself, which stands still. */
enum { GROUND_BODY };

/* What a placement has from those above it. */
struct heritage {
	size_t carrier; /* the dynamic body that it is part of, or NO_BODY */
	size_t own;     /* the body that has been made to follow it, or NO_BODY */
	const struct thing *weighed_by;
	struct surface surface;
	bool is_solid;
	uint64_t family;
};

struct build {
	struct scene *scene;
	double unit;
	const roll *own; /* the nodes that are this simulation's to move */
	placements list;
	LIST(struct heritage) heritages; /* beside the list */
	LIST(size_t) places; /* of each of the scene's things in the list, or SIZE_MAX */

	struct world *world, before;
	struct cast *cast, cast_before;
	LIST(size_t) moved; /* for each part before, its new place */
};

/* Lists the visible nodes of the scene, and the hidden shapes that are solid. */
bool build_survey(struct build *build, struct error *err);

/* Replaces the contents of the world and the cast. Start with `scene`, `own`, `world` and `cast`.
 */
bool build_world(struct build *build, uint64_t seed, struct error *err);

void build_free(struct build *build);

/* The steps of that, each in a file of its own. */
bool build_part(struct build *build, const struct placement *placed, struct heritage *heritage,
                struct error *err);
bool build_masses(struct build *build, struct error *err);
bool build_starts(struct build *build, struct error *err);
bool build_bonds(struct build *build, struct error *err);

/* The body that carries a node, or else one that follows it, which is made if need be. NO_BODY on
 * error. */
size_t build_body_under(struct build *build, struct thing *node, struct error *err);

/* The same for a placement. */
size_t build_follower(struct build *build, const struct placement *placed,
                      struct heritage *heritage, struct error *err);

/* An error that names a node, and the frame. */
#define build_refuse(build, node, err, format, ...)                                   \
	error_at(err, (node)->where, "\"%.60s\" in frame %ld: " format, (node)->name, \
	         (build)->scene->frame, __VA_ARGS__)
