/* How far back a camera must stand to see all of something. */
#pragma once

#include "math/bounds.h"

/* A camera that looks at a target, from a distance still to be found. */
struct framing {
	struct vec3 target;
	struct vec3 back;     /* the unit vector from the target to the camera */
	struct vec3 sides[4]; /* the outward normals of the sides of its view */
};

/* The subject is to fill at most `fill` of the picture's width and height. `fov` is vertical. */
struct framing framing_make(struct vec3 target, struct vec3 back, struct vec3 up, double fov,
                            double aspect, double fill);

/* The distance at which one side of the view touches a subject that reaches so far along it. */
double framing_clearance(const struct framing *framing, int side, double reach);

/* The least distance at which the whole box is in view. */
double framing_distance(const struct framing *framing, struct bounds box);

/*
 * A unit vector `elevation` degrees above the level `front`, and `azimuth` degrees round from it.
 */
struct vec3 framing_bearing(struct vec3 front, struct vec3 up, double azimuth, double elevation);

/* The side from which models are usually seen: +z when y is up, and -y when z is. */
struct vec3 framing_front(struct vec3 up);
