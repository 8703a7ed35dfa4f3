/* The shapes of one frame, arranged for casting rays at them: see ray/cast.h. */
#pragma once

#include "base/error.h"
#include "geom/shape.h"

/* Spheres that count as one item. A hit's `face` tells which it was. */
struct ray_balls {
	const float (*spheres)[4]; /* a centre and a radius each */
	size_t count;
};

/* One placed shape. Hits name it by its place in the list. */
struct ray_item {
	struct shape shape;
	struct affine world;
	const char *name; /* items of one name share their mesh */
	uint64_t id;      /* with `stamp`, the same for as long as the item is */
	uint64_t stamp;
	uint64_t shape_stamp; /* differs whenever the mesh of this name does */
	bool moves;           /* it is likely to change again, so keep it apart from the rest */
	bool deforms;         /* its mesh is too, so build that quickly rather than well */

	struct ray_balls balls; /* if there are any, they stand for `shape`, an empty mesh */
};

/* How much work the updates have done so far. */
struct ray_tally {
	size_t meshes; /* hierarchies built over triangles */
	size_t items;  /* put into the hierarchies above those */
};

struct ray_world;

struct ray_world *ray_world_create(struct error *err);

/*
 * Rebuilds only what differs from the last call. The meshes are borrowed until the next, and one
 * more float must be readable after their vertices and normals. Rays are floats, so they are
 * measured from `anchor`, which should be near them; moving it rebuilds all but the meshes' own
 * hierarchies.
 */
bool ray_world_update(struct ray_world *world, const struct ray_item *items, size_t count,
                      struct vec3 anchor, struct error *err);

/* An item's map, measured from the anchor. False if it is so flat that nothing hits it. */
bool ray_world_map(const struct ray_world *world, int item, struct affine *map);

/* Around an item, in the world. Empty for a plane, and for what nothing can hit. */
struct bounds ray_world_bounds(const struct ray_world *world, int item);

struct ray_tally ray_world_tally(const struct ray_world *world);

/* Safe on NULL. */
void ray_world_free(struct ray_world *world);
