/* The rays that a camera sends. For files named *_simd.c. */
#pragma once

#include "paint/look.h"
#include "shot/view.h"

/* Beyond the scene's largest coordinates, and within what Embree accepts. */
#define FAR 1e16f

/* Places in the picture, in pixels from its top left, and on the unit disc of the lens. */
struct aim {
	floats x, y, lens_u, lens_v;
	ints active;
};

struct sight {
	struct rays rays;
	floats skipped; /* how far from the camera they start */

	/* How the origin and the direction change from one pixel to the next, across and down. */
	struct lanes3 shift[2], turn[2];
};

#define sight_take SIMD(sight_take)
void sight_take(struct sight *sight, const struct view *view, const struct aim *aim);

struct stretch {
	floats from, to;
};

/* Where rays from the origin are in a box, given by its two corners. It starts at 0 or later. */
static inline struct stretch
stretch_within(const float box[2][3], struct lanes3 direction)
{
	const floats parts[] = {direction.x, direction.y, direction.z};
	struct stretch stretch = {lanes_of(0), lanes_of(INFINITY)};

#pragma GCC unroll 3
	for (int axis = 0; axis < 3; axis++) {
		const floats inverse = 1 / lanes_select(lanes_abs(parts[axis]) < 1e-12f,
		                                        lanes_of(1e-12f), parts[axis]),
			     low = box[0][axis] * inverse, high = box[1][axis] * inverse;

		stretch.from = lanes_max(stretch.from, lanes_min(low, high));
		stretch.to = lanes_min(stretch.to, lanes_max(low, high));
	}
	return stretch;
}

/* Carries the steps to the next pixels' rays on to the surface's tangent plane (Igehy 1999). */
static inline struct patch
sight_patch(const struct sight *sight, floats distance, struct lanes3 face_normal)
{
	const struct lanes3 direction = sight->rays.direction;
	const floats slant = 1 / lanes_max(-lanes3_dot(direction, face_normal), lanes_of(1e-4f));
	struct lanes3 steps[2];

	for (int i = 0; i < 2; i++) {
		const struct lanes3 step = lanes3_step(sight->shift[i], sight->turn[i], distance);

		steps[i] = lanes3_step(step, direction, lanes3_dot(step, face_normal) * slant);
	}
	return (struct patch){steps[0], steps[1]};
}
