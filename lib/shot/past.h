/* What is kept of a frame once the scene has moved on. It points to nothing in the scene. */
#pragma once

#include "geom/mesh_buffer.h"
#include "scene/placement.h"

struct past_place {
	uint64_t identity, above; /* its own and its parent's, which is 0 for the world */
	struct affine local, world;
	struct vec3 size; /* half that of a solid, in its own space; else zero */
};

/* Shared by every copy of a node that is drawn as triangles. */
struct past_mesh {
	uint64_t id, stamp;
	struct mesh_buffer points; /* the vertices and any normals */
	size_t face_count;
	struct bounds box;
};

/* From identities to places in a list. */
struct past_slot {
	uint64_t identity; /* 0 if the slot is free */
	size_t index;
};
typedef LIST(struct past_slot) past_index;

/* Empty when zeroed. */
struct past {
	LIST(struct past_place) places;
	LIST(struct past_mesh) meshes;
	past_index place_index, mesh_index;
};

/* Replaces what is kept, copying only the meshes that have changed. The placements are formed. */
bool past_keep(struct past *past, const placements *placed, struct error *err);

/* NULL if there was none. */
const struct past_place *past_find_place(const struct past *past, uint64_t identity);
const struct past_mesh *past_find_mesh(const struct past *past, const struct thing *node);

/* One of the list, as it would be kept. */
struct past_place past_place_of(const placements *placed, const struct placement *placement);

void past_free(struct past *past);
