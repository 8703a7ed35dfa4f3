/* What is kept of each cloud that is drawn, and where its points were in the frame before. */
#pragma once

#include "ray/world.h"
#include "scene/melt.h"
#include "scene/placement.h"

/* Shared by every copy of a cloud, and all in its own space. */
struct throng {
	uint64_t id, stamp; /* the node's, and its shape_stamp */
	bool in_use;
	struct motes motes;

	/* Of the frame that was remembered. */
	uint64_t kept_stamp;
	LIST(float) kept_points;
	LIST(uint32_t) kept_ids;

	bool has_moved;     /* if not, this is not set: */
	LIST(float) before; /* where each point was; one that is new counts as still */

	/* Of spheres. */
	LIST(float) spheres; /* four numbers each, */
	double spheres_ago;  /* as they were so long ago; negative if they are stale */
	LIST(struct dye) dyes;
	bool any_sheer;

	struct melt melt; /* of metaballs */
};

/* Empty when zeroed. */
typedef LIST(struct throng *) throngs;

/*
 * Takes in a frame's clouds, but for those drawn as instances, and forgets all others. The form of
 * each cloud's placement becomes what rays hit: its metaballs, or NULL.
 */
bool throngs_update(throngs *all, placements *placed, int threads, struct error *err);

/* NULL if the node is no such cloud. */
struct throng *throngs_find(const throngs *all, const struct thing *node);

/* Keeps this frame's points for the next. */
bool throngs_remember(throngs *all, struct error *err);

/* Matches the points with those by their ids, if this frame follows that one. */
bool throngs_compare(throngs *all, bool follows, struct error *err);

void throngs_free(throngs *all);

/* Where a point was this share of a frame ago. */
static inline struct vec3
throng_point(const struct throng *throng, size_t index, double ago)
{
	const struct vec3 now = motes_point(&throng->motes, index);

	return throng->has_moved
	               ? vec3_mix(now, vec3_load_floats(throng->before.items + 3 * index), ago)
	               : now;
}

/* A cloud of spheres at such a time. They last until another time is asked for. */
struct ray_balls throng_balls(struct throng *throng, double ago);
