/* A jointed figure of a scene, seen as a linkage. */
#pragma once

#include "scene/scene.h"
#include "spacetime/linkage.h"

struct hinge {
	uint64_t id;   /* of its joint */
	double rest;   /* degrees */
	double degree; /* how many of them make a radian of the linkage, with a sign */
};

struct figure {
	struct linkage linkage;
	struct hinge hinges[MOST_LINKS]; /* by link, so the first is not used */

	/* The linkage's origin and axes in the world. It turns about the last. */
	struct vec3 origin, ahead, up, side;

	/* The linkage's units: in the scene's unit, in seconds and in kilograms. */
	double length, time, mass;
};

/* Studies a node of a posed scene, and all under it, as they stand. The error is not located. */
bool figure_read(struct figure *figure, const struct scene *scene, struct thing *top,
                 struct error *err);

/* Sets those of its hinges that the scene still has. */
bool figure_bend(const struct figure *figure, struct scene *scene, const struct posture *posture,
                 struct error *err);

/* The axis about which things turn, as a map carries it. A mirror reverses it. */
struct vec3 figure_map_axis(const struct affine *map, struct vec3 axis);
