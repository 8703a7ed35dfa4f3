/* The inside of a ray world, shared by the files of lib/ray. */
#pragma once

#include "base/memory.h"
#include "base/names.h"
#include "base/simd.h"
#include "ray/embree.h"
#include "ray/panel.h"
#include "ray/world.h"

/* A mesh's own hierarchy, which every copy of it shares. */
struct ray_mesh {
	char *name;
	uint64_t id, stamp;
	bool in_use;
	struct mesh mesh;
	float *own_normals;
	RTCScene scene;
	struct bounds box;
};

/* What tells whether a layer must be rebuilt. */
struct ray_mark {
	uint64_t id, stamp;
	enum shape_type type;
};

/* The items that stay still, or those that move, under one hierarchy. */
struct ray_layer {
	LIST(int) solids; /* the items that we intersect ourselves, as Embree's geometry 0 */
	LIST(int) meshes; /* and an Embree instance for each of these */
	LIST(struct ray_mark) marks;
	size_t mark_count; /* so far in this update */
	bool stale;

	struct ray_box box;
	const struct ray_world *world;
	RTCScene scene; /* NULL when empty */
};

/* The shapes that are too few to be worth a layer. */
struct ray_loose {
	bool takes_solids, takes_meshes, takes_panels;
	LIST(int) items; /* solids, and meshes that have hierarchies of their own */
	ray_panels panels;
	struct bounds bounds; /* around the panels, */
	struct ray_box box;   /* and rounded */
	float extent;         /* its largest coordinate */

	/* Of each face of those meshes: its outward normal in the world, and a spare. */
	float flats[RAY_MOST_LOOSE_TRIANGLES][4];
	size_t flat_count;
};

struct ray_world {
	RTCDevice device;
	struct vec3 anchor;
	LIST(struct ray_solid) solids; /* one for each item */
	LIST(int) planes;              /* endless, so in no hierarchy */
	struct ray_loose loose;
	struct ray_layer layers[2];
	LIST(struct ray_mesh *) meshes;
	struct names meshes_by_name;
	struct ray_tally tally;
};

/* Empties it, and decides which of these items it will take. */
void ray_loose_begin(struct ray_loose *loose, const struct ray_item *items, size_t count);

bool ray_loose_takes(const struct ray_loose *loose, const struct shape *shape);

bool ray_loose_add(struct ray_loose *loose, struct ray_solid *solid, int item,
                   const struct shape *shape, const struct affine *map, struct error *err);

struct bounds ray_scene_bounds(RTCScene scene);

/* The hierarchy for an item's mesh, built if need be and marked as in use. */
const struct ray_mesh *ray_mesh_require(struct ray_world *world, const struct ray_item *item,
                                        struct error *err);

/* Frees the meshes that are not marked, and unmarks the rest. */
void ray_mesh_sweep(struct ray_world *world);

/* Embree calls these at the leaves of a layer's solids. */
SIMD_DECLARE(void, ray_leaf_intersect, (const struct RTCIntersectFunctionNArguments *arguments));
SIMD_DECLARE(void, ray_leaf_occluded, (const struct RTCOccludedFunctionNArguments *arguments));
