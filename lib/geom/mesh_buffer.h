/* A mesh that owns its arrays, and how surfaces are cut into triangles. */
#pragma once

#include "base/memory.h"
#include "geom/shape.h"

/* Empty when zeroed. One more float is always readable after the vertices and normals. */
struct mesh_buffer {
	LIST(float) vertices, normals, uvs, colors;
	LIST(uint32_t) faces;
};

struct surface_point {
	struct vec3 place, normal;
	double u, v;
};

/* Seen from outside, columns count to the right and rows upward. */
typedef struct surface_point surface_sampler(const void *context, int column, int row);

/* Fails beyond base/limits.h. A surface of many grids asks first, so as not to fill memory. */
bool mesh_buffer_check_size(double vertices, struct error *err);

/* Adds so many quads, two triangles each, leaving out triangles with two corners in one place. */
bool mesh_buffer_add_grid(struct mesh_buffer *buffer, int columns, int rows,
                          surface_sampler *sample, const void *context, struct error *err);

/* Makes room to put so many more points and triangles. */
bool mesh_buffer_make_room(struct mesh_buffer *buffer, size_t points, size_t faces,
                           struct error *err);

static inline void
mesh_buffer_put_point(struct mesh_buffer *buffer, struct surface_point point)
{
	vec3_store_floats(buffer->vertices.items + buffer->vertices.count, point.place);
	vec3_store_floats(buffer->normals.items + buffer->normals.count, point.normal);
	buffer->vertices.count = buffer->normals.count += 3;
	buffer->uvs.items[buffer->uvs.count++] = (float)point.u;
	buffer->uvs.items[buffer->uvs.count++] = (float)point.v;
}

static inline void
mesh_buffer_put_face(struct mesh_buffer *buffer, uint32_t a, uint32_t b, uint32_t c)
{
	uint32_t *face = buffer->faces.items + buffer->faces.count;

	face[0] = a;
	face[1] = b;
	face[2] = c;
	buffer->faces.count += 3;
}

/* Copies a mesh's vertices and any normals, to be deformed. */
bool mesh_buffer_copy_points(struct mesh_buffer *buffer, const struct mesh *mesh,
                             struct error *err);

struct mesh mesh_buffer_view(const struct mesh_buffer *buffer);

/* Keeps the memory. */
void mesh_buffer_clear(struct mesh_buffer *buffer);
void mesh_buffer_free(struct mesh_buffer *buffer);
