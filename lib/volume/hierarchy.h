/* A hierarchy of bounding volumes over the faces of a mesh, in the mesh's own space. */
#pragma once

#include "base/memory.h"
#include "geom/shape.h"
#include "volume/volume.h"
#include "volume/wide.h"

/*
 * All but the first choose an axis, and part the faces at their mean (Klosowski and others 1998).
 */
enum split_rule { SPLIT_MORTON, SPLIT_MIN_SUM, SPLIT_MIN_MAX, SPLIT_SPLATTER, SPLIT_LONGEST };

/* Ends with NULL. */
extern const char *const split_names[];

/* A run of the faces. Unless it is just one, its lower child is the branch that follows it. */
struct branch {
	uint32_t first, count;
	uint32_t upper;
};

/* Start with the first two members. */
struct hierarchy {
	enum volume_kind kind;
	enum split_rule split;

	LIST(uint32_t) faces; /* in the order of the leaves */
	LIST(struct branch) branches;
	LIST(double) volumes;         /* one for each branch, but of a wide tree only the first */
	LIST(struct wide_node) nodes; /* of a wide tree */
	double reach;                 /* no vertex of a face is further from the origin */
};

/*
 * The mesh must have a face. `earlier` is NULL, or other places for its vertices; the volumes then
 * hold the faces all the way from there.
 */
bool hierarchy_build(struct hierarchy *tree, const struct mesh *mesh, const float *earlier,
                     struct error *err);

/* Keeps the branches, and fits their volumes to new places for the same faces. */
bool hierarchy_refit(struct hierarchy *tree, const struct mesh *mesh, const float *earlier,
                     struct error *err);

union volume hierarchy_volume(const struct hierarchy *tree, uint32_t branch);

/* Returns false to stop. */
typedef bool volume_visitor(void *context, const union volume *volume);

/* Visits the volumes so many levels below the root, and any leaves above those. */
bool hierarchy_level(const struct hierarchy *tree, int level, volume_visitor *visit, void *context);

void hierarchy_free(struct hierarchy *tree);
