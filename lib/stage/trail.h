/* The paths of nodes, drawn as chains of capsules. */
#pragma once

#include "scene/scene.h"

/* Start with the first four members. */
struct trails {
	const char *const *names; /* each also stands for that node in every model */
	size_t name_count;
	double radius;
	double lifetime; /* seconds */

	LIST(struct trail) trails;
};

/*
 * Extends the trails in `canvas` to where their nodes are in `scene`, which may be the same, and
 * removes what has grown old. `offset` moves the new points, and `apart` leaves a gap before them.
 * In the first frame, a name that no node has is an error.
 */
bool trails_extend(struct trails *trails, struct scene *canvas, struct scene *scene,
                   struct vec3 offset, bool apart, struct error *err);

void trails_free(struct trails *trails);
