/*
 * A ray's way through a coat, a cell at a time. In a cell's own space the ray is a curve, which is
 * taken as its chord. For files named *_simd.c.
 */
#pragma once

#include "base/simd.h"
#include "math/least.h"
#include "math/mat3.h"
#include "texel/coat.h"

struct texel_walk {
	const struct texel_coat *coat;
	struct vec3 origin, direction; /* in the world */
	double reach;

	uint32_t cell;
	struct vec3 at; /* in that cell, */
	double gone;    /* so far along the ray */

	/* Of the stretch through this cell, once it is planned. */
	struct mat3 to_cell; /* from a vector in the world to one in the cell */
	struct vec3 pace;    /* in the cell, for a unit along the ray */
	double length;
	int wall; /* that ends it; negative if the reach does */
};

/* False where the cell has no volume. */
static inline bool
walk_face_cell(struct texel_walk *walk)
{
	struct vec3 slopes[3];

	cell_slopes(&walk->coat->cells.items[walk->cell], walk->at, slopes);
	const struct vec3 first = vec3_cross(slopes[1], slopes[2]);
	const double inverse = 1 / vec3_dot(first, slopes[0]);

	walk->to_cell = (struct mat3){{vec3_scale(first, inverse),
	                               vec3_scale(vec3_cross(slopes[2], slopes[0]), inverse),
	                               vec3_scale(vec3_cross(slopes[0], slopes[1]), inverse)}};
	walk->pace = mat3_apply(walk->to_cell, walk->direction);
	return fabs(inverse) < 1e60;
}

/* One step of Newton's method, to the point that is so far along the ray. */
ALWAYS_INLINE struct vec3
walk_correct(const struct texel_walk *walk, struct vec3 at, double gone)
{
	const struct vec3 off = mat3_apply(
		walk->to_cell, vec3_sub(vec3_step(walk->origin, walk->direction, gone),
	                                cell_point(&walk->coat->cells.items[walk->cell], at)));
	const double square = vec3_dot(off, off);

	return vec3_step(at, off, square > 0.25 ? 0.5 / sqrt(square) : 1);
}

static inline void
walk_meet_wall(struct texel_walk *walk, int wall, double room, double closing)
{
	const double way = greater(room, 1e-30) / greater(closing, 0.0);

	walk->wall += (wall - walk->wall) * (way < walk->length);
	walk->length = lesser(way, walk->length);
}

/* Which wall is met cannot be foreseen, so there are no branches. */
ALWAYS_INLINE void
walk_find_wall(struct texel_walk *walk)
{
	const struct vec3 at = walk->at, pace = walk->pace;
	const double half = patch_is_half(&walk->coat->ground.quilt.patches.items[walk->cell]);

	walk->length = walk->reach - walk->gone;
	walk->wall = -1;
	walk_meet_wall(walk, 0, at.y, -pace.y);
	walk_meet_wall(walk, 1, 1 - at.x - half * at.y, pace.x + half * pace.y);
	walk_meet_wall(walk, 2, 1 - at.y, (1 - half) * pace.y);
	walk_meet_wall(walk, 3, at.x, -pace.x);
	walk_meet_wall(walk, WALL_TOP, 1 - at.z, pace.z);
	walk_meet_wall(walk, WALL_BOTTOM, at.z, -pace.z);
}

/* Sets the stretch through the present cell. False if there can be none. */
static inline bool
walk_plan(struct texel_walk *walk)
{
	if (!walk_face_cell(walk))
		return false;
	walk->at = walk_correct(walk, walk->at, walk->gone);
	walk_find_wall(walk);
	if (walk->length * walk->length * vec3_dot(walk->pace, walk->pace) > 1e-3) {
		const struct vec3 end =
			walk_correct(walk, vec3_step(walk->at, walk->pace, walk->length),
		                     walk->gone + walk->length);

		walk->pace = vec3_scale(vec3_sub(end, walk->at), 1 / walk->length);
		walk_find_wall(walk);
	}
	return walk->length < 1e30;
}

static inline struct vec3
corner_at(int corner, double height)
{
	return vec3(corner == 1 || corner == 2, corner >= 2, height);
}

/* Goes to the end of the stretch, and into the next cell. False if the ray has left or ended. */
static inline bool
walk_on(struct texel_walk *walk)
{
	const struct quilt_patch *patches = walk->coat->ground.quilt.patches.items;

	walk->at = vec3_step(walk->at, walk->pace, walk->length);
	walk->gone += walk->length;
	if (walk->wall < 0 || walk->wall >= WALL_TOP ||
	    patches[walk->cell].neighbours[walk->wall] == QUILT_NOTHING)
		return false;
	const uint32_t beyond = patches[walk->cell].neighbours[walk->wall];
	const double along = walk->wall % 2 ? walk->at.y : walk->at.x,
		     share = walk->wall < 2 ? along : 1 - along;
	const int side = (int)(beyond % 4);

	/* A ray that runs along a wall must not stay there. */
	if (walk->length * walk->length * vec3_dot(walk->pace, walk->pace) < 1e-6)
		walk->gone += 0.02 / vec3_length(walk->pace);
	walk->cell = beyond / 4;
	walk->at = vec3_mix(corner_at(patch_next_corner(&patches[walk->cell], side), walk->at.z),
	                    corner_at(side, walk->at.z), share);
	return walk->gone < walk->reach;
}
