#include "scene/sheet.h"

#include <string.h>

#include "scene/form.h"

static bool
make_room(struct mesh_buffer *buffer, size_t vertices, size_t faces, bool has_uvs,
          struct error *err)
{
	mesh_buffer_clear(buffer);
	if (!list_reserve(&buffer->vertices, 3 * vertices + 1, err) ||
	    !list_reserve(&buffer->uvs, has_uvs ? 2 * vertices : 0, err) ||
	    !list_reserve(&buffer->faces, 3 * faces, err))
		return false;
	buffer->vertices.count = 3 * vertices;
	buffer->uvs.count = has_uvs ? 2 * vertices : 0;
	buffer->faces.count = 3 * faces;
	return true;
}

/* Diagonals alternate, so that folds look alike whichever way they run. */
static void
cut_cell(uint32_t faces[6], uint32_t corner, uint32_t columns, bool rises)
{
	const uint32_t a = corner, b = corner + 1, c = corner + columns, d = c + 1;

	memcpy(faces,
	       rises ? (const uint32_t[]){a, c, b, b, c, d} : (const uint32_t[]){a, c, d, a, d, b},
	       6 * sizeof *faces);
}

static bool
cut_grid(struct mesh_buffer *buffer, const struct thing *cloth, struct error *err)
{
	const double *size = thing_numbers(cloth, KEY_SIZE), *grid = thing_numbers(cloth, KEY_GRID);
	const size_t columns = (size_t)grid[0], rows = (size_t)grid[1];

	if (!make_room(buffer, columns * rows, 2 * (columns - 1) * (rows - 1), true, err))
		return false;
	for (size_t i = 0, cells = 0; columns > 0 && i < columns * rows; i++) {
		const size_t column = i % columns, row = i / columns;
		const double u = (double)column / (grid[0] - 1),
			     v = 1 - (double)row / (grid[1] - 1);

		vec3_store_floats(buffer->vertices.items + 3 * i,
		                  vec3((u - 0.5) * size[0], (v - 0.5) * size[1], 0));
		buffer->uvs.items[2 * i] = (float)u;
		buffer->uvs.items[2 * i + 1] = (float)v;
		if (column + 1 < columns && row + 1 < rows)
			cut_cell(buffer->faces.items + 6 * cells++, (uint32_t)i, (uint32_t)columns,
			         (column + row) % 2);
	}
	return true;
}

static bool
cut_pattern(struct mesh_buffer *buffer, struct thing *pattern, struct error *err)
{
	const struct mesh *mesh = form_rest_mesh(pattern, err);

	if (!mesh)
		return false;
	if (mesh->face_count == 0)
		return error_set(err, "\"%.60s\" has no faces to cut it from", pattern->name);
	if (!make_room(buffer, mesh->vertex_count, mesh->face_count, mesh->uvs != NULL, err))
		return false;
	memcpy(buffer->vertices.items, mesh->vertices, buffer->vertices.count * sizeof(float));
	memcpy(buffer->faces.items, mesh->faces, buffer->faces.count * sizeof(uint32_t));
	if (mesh->uvs)
		memcpy(buffer->uvs.items, mesh->uvs, buffer->uvs.count * sizeof(float));
	return true;
}

static double
span_length(const float *points, size_t span)
{
	return vec3_distance(vec3_load_floats(points + 3 * span),
	                     vec3_load_floats(points + 3 * span + 3));
}

double
sheet_line_length(const float *points, size_t count)
{
	double length = 0;

	for (size_t span = 0; span + 1 < count; span++)
		length += span_length(points, span);
	return length;
}

/* Evenly along its points; with none, it hangs from its origin. */
static bool
cut_rope(struct mesh_buffer *buffer, const struct thing *rope, struct error *err)
{
	const float hanging[] = {0, 0, 0, 0, (float)-thing_real_or(rope, KEY_LENGTH, 1), 0};
	const float *given = thing_reals(rope, KEY_POINTS), *points = given ? given : hanging;
	const size_t count = given ? thing_array(rope, KEY_POINTS)->count / 3 : 2;
	const size_t links = (size_t)thing_int(rope, KEY_LINKS);
	const double length = sheet_line_length(points, count);
	double passed = 0;

	if (!make_room(buffer, links + 1, 0, false, err))
		return false;
	for (size_t i = 0, span = 0; i <= links; i++) {
		const double along = length * (double)i / (double)links;

		while (span + 2 < count && passed + span_length(points, span) < along)
			passed += span_length(points, span++);
		vec3_store_floats(
			buffer->vertices.items + 3 * i,
			vec3_mix(vec3_load_floats(points + 3 * span),
		                 vec3_load_floats(points + 3 * span + 3),
		                 clamp((along - passed) / fmax(span_length(points, span), 1e-300),
		                       0, 1)));
	}
	return true;
}

bool
sheet_cut(struct mesh_buffer *buffer, const struct thing *thing, struct error *err)
{
	if (thing->kind == KIND_ROPE)
		return cut_rope(buffer, thing, err);
	struct thing *pattern = thing_target(thing, KEY_FROM);

	return pattern ? cut_pattern(buffer, pattern, err) : cut_grid(buffer, thing, err);
}

bool
sheet_place(struct mesh_buffer *buffer, const struct thing *thing, struct error *err)
{
	const struct array *now = thing_array(thing, KEY_VERTICES);

	if (!sheet_cut(buffer, thing, err))
		return false;
	if (now->count > 0 && now->count != buffer->vertices.count)
		return error_set(err, "vertices holds %zu numbers, not 3 for each of %zu vertices",
		                 now->count, buffer->vertices.count / 3);
	if (now->count > 0)
		memcpy(buffer->vertices.items, now->reals, now->count * sizeof(float));
	return true;
}

double
sheet_rope_radius(const struct thing *rope)
{
	const size_t count = thing_array(rope, KEY_POINTS)->count / 3;
	const double length = thing_real_or(
		rope, KEY_LENGTH,
		count > 0 ? sheet_line_length(thing_reals(rope, KEY_POINTS), count) : 1);

	return thing_real_or(rope, KEY_RADIUS,
	                     thing_int(rope, KEY_TYPE) == ROPE_CHAIN
	                             ? 0.45 * length / thing_real(rope, KEY_LINKS)
	                             : length / 150);
}
