/* The visible nodes of a scene as a flat list, with instances spelled out. */
#pragma once

#include "geom/shape.h"
#include "scene/scene.h"

struct placement {
	const struct thing *node;
	const struct thing *owner;    /* the outermost instance that made this copy, or the node */
	const struct thing *material; /* its own or the nearest above it; NULL if there is none */
	struct affine world;
	uint64_t stamp; /* the latest change to anything that placed it */
	size_t serial;  /* its place in the list as collected */
	bool is_copy;
	bool material_is_imposed; /* by the node itself, so it outranks that of its original */
};

/* Empty when zeroed; release with list_free. */
typedef LIST(struct placement) placements;

/* Poses a settled scene and lists it, parents first. */
bool placements_collect(placements *list, struct scene *scene, struct error *err);

/* The geometry of a sphere, box, capsule, cylinder, plane or mesh; false for other nodes. */
bool placement_shape(const struct placement *placement, struct shape *shape);
