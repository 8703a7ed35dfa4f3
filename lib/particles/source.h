/* A shape that particles come from: places spread evenly over its area, or through its volume. */
#pragma once

#include "soft/setting.h"

/* Empty when zeroed. All is in the shape's own space. */
struct source {
	uint64_t id, stamp; /* of the shape, and of its form when that was copied */
	struct affine measured;
	double radius; /* of a plain sphere, which needs no triangles; else 0 */

	LIST(float) before, after; /* its vertices at the two ends of the frame */
	LIST(float) normals;
	LIST(uint32_t) faces;
	LIST(double) areas; /* in the world, of each face and all before it */
	bool is_changing;   /* otherwise `before` means nothing */

	bool is_inside;
	struct bounds box;
	struct box_tree tree; /* only if it is inside */
};

struct site {
	struct vec3 place, normal;
	struct vec3 change; /* in the place, through the whole frame */
};

/* Takes the shape as it is now for the end of the frame, and as it was before for the start. */
bool source_follow(struct source *source, struct thing *shape, bool is_inside, struct error *err);

/*
 * The site for three numbers from 0 to 1, at a share of the frame. False if they miss the inside of
 * the shape; the site is then one on its surface.
 */
bool source_site(const struct source *source, struct vec3 dice, double share, struct site *site);

/* The same for a ball, which is never missed. */
struct site source_ball_site(double radius, bool is_inside, struct vec3 dice);

void source_free(struct source *source);
