/* Turning and moving nodes by what is wanted of them in the world. All pose what they move. */
#pragma once

#include "scene/scene.h"

static inline struct vec3
posing_place(const struct thing *node)
{
	return node->pose.world.origin;
}

bool posing_is_hinge(const struct thing *node);

/* In the world, as its `turn` has it. */
struct vec3 posing_hinge_axis(const struct thing *hinge);

/* The key that posing_turn sets: KEY_ANGLE for a hinge, or else KEY_QUAT. */
enum key posing_key(const struct thing *node);

/*
 * A world vector without the stretch and mirroring that lie above a node. A pose's `turn` leaves
 * them out too, so the two can be used together.
 */
struct vec3 posing_unscaled(const struct thing *node, struct vec3 vector);

/* Gives a node this world rotation, or for a hinge as much of it as it can take. */
bool posing_turn(struct scene *scene, struct thing *node, struct quat turn, struct error *err);

/* Swings a node so that another, which it carries, lies toward the goal. */
bool posing_swing(struct scene *scene, struct thing *node, const struct thing *end,
                  struct vec3 goal, struct error *err);

/* Moves a node by a world vector. */
bool posing_shift(struct scene *scene, struct thing *node, struct vec3 shift, struct error *err);
