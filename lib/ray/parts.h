/* The inside of a ray world, shared by the files of lib/ray. */
#pragma once

#include "base/memory.h"
#include "base/names.h"
#include "ray/balls.h"
#include "ray/embree.h"
#include "ray/panel.h"
#include "ray/tree.h"
#include "ray/world.h"

/* A mesh's own hierarchy, which every copy of it shares. */
struct ray_mesh {
	char *name;
	uint64_t id, stamp;
	bool in_use;
	struct mesh mesh;
	struct ray_balls balls; /* in place of its triangles, if there are any */
	float *own_normals;
	RTCScene scene; /* NULL for balls */
	struct ray_ball_tree ball_tree;
	struct bounds box;
};

/* What tells whether a layer must be rebuilt. */
struct ray_mark {
	uint64_t id, stamp;
	enum shape_type type;
};

/* The items that stay still, or those that move, under one hierarchy. */
struct ray_layer {
	LIST(int) items;
	LIST(struct ray_mark) marks;
	bool stale;
	ray_tree tree;
};

struct ray_world {
	RTCDevice device;
	struct vec3 anchor;
	LIST(struct ray_solid) solids; /* one for each item */
	LIST(int) planes;              /* endless, so in no hierarchy */
	struct ray_panels panels;
	struct ray_layer layers[2];
	LIST(struct ray_mesh *) meshes;
	struct names meshes_by_name;
	bool has_balls;
	struct ray_tally tally;
};

/* The hierarchy for an item's mesh, built if need be and marked as in use. */
const struct ray_mesh *ray_mesh_require(struct ray_world *world, const struct ray_item *item,
                                        struct error *err);

/* Frees the meshes that are not marked, and unmarks the rest. */
void ray_mesh_sweep(struct ray_world *world);
