/* Sorting the contacts of a solid with many triangles into a few patches. */
#pragma once

#include "collide/terrain.h"
#include "convex/points.h"

enum { TERRAIN_MOST_GROUPS = 2 * TERRAIN_MOST_PATCHES };

/* How the solid meets one triangle. */
struct terrain_touch {
	struct vec3 corners[3], normal;
	double gap;
	bool is_on_face; /* the whole solid is at least `gap` above the plane of the triangle */
};

/* The points of touches whose normals are alike. */
struct terrain_group {
	struct terrain_touch deepest;
	struct points points;
};

struct terrain_patches {
	const struct solid *solid;
	double margin;
	double alike; /* the least cosine between the normals of a group */
	int count;
	struct terrain_group groups[TERRAIN_MOST_GROUPS];
};

void terrain_patches_begin(struct terrain_patches *patches, const struct solid *solid,
                           double margin);

/* If there is no room, the group with the widest gap is lost. */
void terrain_patches_add(struct terrain_patches *patches, const struct terrain_touch *touch,
                         const struct points *points);

/* Gives the deepest, in order, moved by a pose; and returns how many. */
int terrain_patches_end(struct terrain_patches *patches, const struct affine *pose,
                        struct contact_patch result[TERRAIN_MOST_PATCHES]);
