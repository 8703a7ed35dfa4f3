/* A body in one pose, as rounded pieces in world space. */
#pragma once

#include <assert.h>

#include "anim/skeleton.h"

/* The hull of two spheres, flattened or widened about its axis. */
struct piece {
	int bone;          /* that it hangs from */
	const char *label; /* tells it from the other pieces on that bone */
	enum side side;
	struct vec3 from, to;
	double from_radius, to_radius;
	struct vec3 across; /* the way of its width, roughly */
	double wide, deep;  /* factors of its radii; a depth of 0 counts as 1 */
};

/* A body has the same pieces in the same order in every pose. Room is reserved beforehand. */
typedef LIST(struct piece) sketch;

static inline void
sketch_add(sketch *pieces, struct piece piece)
{
	assert(pieces->count < pieces->capacity);
	pieces->items[pieces->count++] = piece;
}
