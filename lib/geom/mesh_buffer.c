#include "geom/mesh_buffer.h"

#include <string.h>

#include "base/limits.h"

static bool
coincide(const struct mesh_buffer *buffer, uint32_t a, uint32_t b)
{
	const float *p = buffer->vertices.items + 3 * (size_t)a,
		    *q = buffer->vertices.items + 3 * (size_t)b;

	return p[0] == q[0] && p[1] == q[1] && p[2] == q[2];
}

static void
add_triangle(struct mesh_buffer *buffer, uint32_t a, uint32_t b, uint32_t c)
{
	if (!coincide(buffer, a, b) && !coincide(buffer, b, c) && !coincide(buffer, c, a))
		mesh_buffer_put_face(buffer, a, b, c);
}

bool
mesh_buffer_make_room(struct mesh_buffer *buffer, size_t points, size_t faces, struct error *err)
{
	const size_t total = buffer->vertices.count / 3 + points;

	if (!list_reserve(&buffer->vertices, 3 * total + 1, err) ||
	    !list_reserve(&buffer->normals, 3 * total + 1, err) ||
	    !list_reserve(&buffer->uvs, 2 * total, err) ||
	    !list_reserve(&buffer->faces, buffer->faces.count + 3 * faces, err))
		return false;
	buffer->vertices.items[3 * total] = buffer->normals.items[3 * total] = 0;
	return true;
}

bool
mesh_buffer_check_size(double vertices, struct error *err)
{
	return vertices <= LIMIT_GENERATED_VERTICES ||
	       error_set(err,
	                 "it would have over %d vertices, which is the limit; ask for fewer steps",
	                 LIMIT_GENERATED_VERTICES);
}

bool
mesh_buffer_add_grid(struct mesh_buffer *buffer, int columns, int rows, surface_sampler *sample,
                     const void *context, struct error *err)
{
	const size_t first = buffer->vertices.count / 3, width = (size_t)columns + 1;
	const size_t total = first + width * ((size_t)rows + 1);

	if (!mesh_buffer_check_size((double)total, err) ||
	    !mesh_buffer_make_room(buffer, total - first, 2 * (size_t)columns * (size_t)rows, err))
		return false;
	for (int row = 0; row <= rows; row++)
		for (int column = 0; column <= columns; column++)
			mesh_buffer_put_point(buffer, sample(context, column, row));
	for (int row = 0; row < rows; row++)
		for (int column = 0; column < columns; column++) {
			const uint32_t below =
				(uint32_t)(first + (size_t)row * width + (size_t)column);
			const uint32_t above = below + (uint32_t)width;

			add_triangle(buffer, below, below + 1, above + 1);
			add_triangle(buffer, below, above + 1, above);
		}
	return true;
}

bool
mesh_buffer_copy_points(struct mesh_buffer *buffer, const struct mesh *mesh, struct error *err)
{
	const size_t count = 3 * mesh->vertex_count;

	if (!list_reserve(&buffer->vertices, count + 1, err) ||
	    !list_reserve(&buffer->normals, mesh->normals ? count + 1 : 0, err))
		return false;
	buffer->vertices.count = count;
	buffer->normals.count = mesh->normals ? count : 0;
	buffer->vertices.items[count] = 0;
	if (count > 0)
		memcpy(buffer->vertices.items, mesh->vertices, count * sizeof(float));
	if (count > 0 && mesh->normals)
		memcpy(buffer->normals.items, mesh->normals, count * sizeof(float));
	return true;
}

struct mesh
mesh_buffer_view(const struct mesh_buffer *buffer)
{
	return (struct mesh){
		.vertices = buffer->vertices.items,
		.faces = buffer->faces.items,
		.normals = buffer->normals.count > 0 ? buffer->normals.items : NULL,
		.uvs = buffer->uvs.count > 0 ? buffer->uvs.items : NULL,
		.colors = buffer->colors.count > 0 ? buffer->colors.items : NULL,
		.vertex_count = buffer->vertices.count / 3,
		.face_count = buffer->faces.count / 3,
	};
}

void
mesh_buffer_clear(struct mesh_buffer *buffer)
{
	buffer->vertices.count = buffer->normals.count = buffer->uvs.count = 0;
	buffer->colors.count = buffer->faces.count = 0;
}

void
mesh_buffer_free(struct mesh_buffer *buffer)
{
	list_free(&buffer->vertices);
	list_free(&buffer->normals);
	list_free(&buffer->uvs);
	list_free(&buffer->colors);
	list_free(&buffer->faces);
}
