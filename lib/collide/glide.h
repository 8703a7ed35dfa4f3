/*
 * How a shape moves between two frames: a chain of maps that each stretch, turn and move steadily.
 * The first stage of a chain is the shape and its parents. Each later one is a node that is
 * followed, with its parents, and only adds its origin. Time is a share of the way, from 0 to 1.
 */
#pragma once

#include "base/memory.h"
#include "math/affine.h"

/* One link of a chain. */
struct glide {
	struct affine from, to; /* without their rotations, but for their origins */
	struct quat turn;       /* at the start */
	struct vec3 spin;       /* from there to the end, in the parent's space */
	bool turns, begins_stage;
};

/* Empty when zeroed. */
typedef LIST(struct glide) glides;

/* Adds a parent above the glides since `first`. It turns the short way. */
bool glides_add(glides *list, size_t first, const struct affine *from, const struct affine *to,
                struct error *err);

/* The map to the world. The shape's own glide is first. */
struct affine glides_at(const struct glide *chain, size_t count, double share);

/* The most that points can be from the origin, and their greatest speed and acceleration. */
struct sway {
	double reach, speed, acceleration;
};

/* Carries such bounds from the shape's space to the world. */
struct sway glides_sway(const struct glide *chain, size_t count, struct sway sway);

/* The difference of two maps. */
struct affine glide_change(const struct affine *from, const struct affine *to);

/* Whether two maps differ only in their origins. */
bool glide_is_fixed(const struct affine *from, const struct affine *to);

/* Splits a map into a pose, which only turns and moves, and the stretch that comes before it. */
struct affine glide_pose(const struct affine *map, struct affine *stretch);
