/* What one texel holds: triangles in the unit cube, with x and y along the surface and z up. */
#pragma once

#include "geom/mesh_buffer.h"
#include "scene/thing.h"

/* Empty when zeroed. */
struct texel_content {
	struct mesh_buffer mesh; /* with colours */
	/* For each vertex: 1 on a closed shape, -1 if that is inside out, or 0. */
	LIST(int8_t) sides;
};

/* A ready sample. As the phase goes from 0 to 1, it stirs once. */
bool texel_content_grow(struct texel_content *content, enum texel_sample sample, double phase,
                        struct error *err);

/* All that is at and under a node, in that node's own space and with y up. The scene is posed. */
bool texel_content_gather(struct texel_content *content, struct thing *node, struct error *err);

/* Takes gathered content from this box to the unit cube, and cuts off what is outside. */
bool texel_content_fit(struct texel_content *content, struct bounds box, struct error *err);

struct bounds texel_content_bounds(const struct texel_content *content);

/* A hash, which changes with what would be gathered. */
uint64_t texel_content_stamp(const struct thing *node);

/* Adds a vertex, for which there must be room. */
static inline void
texel_content_put(struct texel_content *content, struct vec3 place, struct vec3 color, int side)
{
	struct mesh_buffer *mesh = &content->mesh;

	vec3_store_floats(mesh->vertices.items + mesh->vertices.count, place);
	vec3_store_floats(mesh->colors.items + mesh->vertices.count, color);
	content->sides.items[content->sides.count++] = (int8_t)side;
	mesh->colors.count = mesh->vertices.count += 3;
}

static inline bool
texel_content_make_room(struct texel_content *content, size_t points, size_t faces,
                        struct error *err)
{
	struct mesh_buffer *mesh = &content->mesh;

	return list_reserve(&mesh->vertices, mesh->vertices.count + 3 * points + 1, err) &&
	       list_reserve(&mesh->colors, mesh->vertices.count + 3 * points + 1, err) &&
	       list_reserve(&content->sides, content->sides.count + points, err) &&
	       list_reserve(&mesh->faces, mesh->faces.count + 3 * faces, err);
}

static inline void
texel_content_free(struct texel_content *content)
{
	mesh_buffer_free(&content->mesh);
	list_free(&content->sides);
}
