/* A mesh that owns its arrays, and the one way in which surfaces are cut into triangles. */
#pragma once

#include "base/memory.h"
#include "geom/shape.h"

/* Empty when zeroed. One more float is always readable after the vertices and normals. */
struct mesh_buffer {
	LIST(float) vertices, normals, uvs;
	LIST(uint32_t) faces;
};

struct surface_point {
	struct vec3 place, normal;
	double u, v;
};

/* Seen from outside, columns count to the right and rows upward. */
typedef struct surface_point surface_sampler(const void *context, int column, int row);

/* Adds so many quads, two triangles each, leaving out triangles with two corners in one place. */
bool mesh_buffer_add_grid(struct mesh_buffer *buffer, int columns, int rows,
                          surface_sampler *sample, const void *context, struct error *err);

/* Copies a mesh's vertices and any normals, to be deformed. */
bool mesh_buffer_copy_points(struct mesh_buffer *buffer, const struct mesh *mesh,
                             struct error *err);

struct mesh mesh_buffer_view(const struct mesh_buffer *buffer);

/* Keeps the memory. */
void mesh_buffer_clear(struct mesh_buffer *buffer);
void mesh_buffer_free(struct mesh_buffer *buffer);
