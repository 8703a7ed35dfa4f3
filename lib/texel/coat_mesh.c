/* The triangles of a coat: the hull by which rays find it, or all that it stands for. */
#include "base/limits.h"
#include "texel/coat.h"

/* The bits of u and v at a patch's corners, and that of w. */
static const uint8_t corner_bits[] = {0, 1, 3, 2};
enum { ABOVE = 4 };

/* Each vertex has two in the hull: its root, and then its tip. */
static void
put_face(struct texel_coat *coat, uint32_t cell, int wall, const int corners[3],
         const int heights[3])
{
	const struct quilt_patch *patch = &coat->ground.quilt.patches.items[cell];
	struct hull_face *face = &coat->hull_faces.items[coat->hull_faces.count++];

	*face = (struct hull_face){.cell = cell, .wall = (uint8_t)wall};
	for (int i = 0; i < 3; i++) {
		face->corners[i] = (uint8_t)(corner_bits[corners[i]] | heights[i] * ABOVE);
		coat->hull.faces.items[coat->hull.faces.count++] =
			2 * patch->corners[corners[i]] + (uint32_t)heights[i];
	}
}

static bool
wrap_cell(struct texel_coat *coat, uint32_t cell, struct error *err)
{
	enum { MOST_FACES = 12 };
	const struct quilt_patch *patch = &coat->ground.quilt.patches.items[cell];

	if (!list_reserve(&coat->hull_faces, coat->hull_faces.count + MOST_FACES, err) ||
	    !list_reserve(&coat->hull.faces, coat->hull.faces.count + 3 * (size_t)MOST_FACES, err))
		return false;
	for (int w = 0; w < 2; w++) {
		put_face(coat, cell, w ? WALL_TOP : WALL_BOTTOM, (const int[]){0, 1, 3},
		         (const int[]){w, w, w});
		if (!patch_is_half(patch))
			put_face(coat, cell, w ? WALL_TOP : WALL_BOTTOM, (const int[]){1, 2, 3},
			         (const int[]){w, w, w});
	}
	for (int side = 0; side < 4; side++) {
		if (patch->corners[side] == QUILT_NOTHING)
			continue;
		const int next = patch_next_corner(patch, side), u = corner_bits[side] & 1,
			  v = corner_bits[side] >> 1;

		for (int w = 0; w < 2; w++)
			vec3_store_floats(
				coat->hull.vertices.items +
					3 * (2 * (size_t)patch->corners[side] + (size_t)w),
				cell_point(&coat->cells.items[cell], vec3(u, v, w)));
		if (patch->neighbours[side] == QUILT_NOTHING) {
			put_face(coat, cell, side, (const int[]){side, next, next},
			         (const int[]){0, 0, 1});
			put_face(coat, cell, side, (const int[]){side, next, side},
			         (const int[]){0, 1, 1});
		}
	}
	return true;
}

bool
texel_coat_wrap(struct texel_coat *coat, struct error *err)
{
	const size_t numbers = 2 * coat->ground.roots.count;

	mesh_buffer_clear(&coat->hull);
	coat->hull_faces.count = 0;
	if (!list_reserve(&coat->hull.vertices, numbers + 1, err))
		return false;
	for (size_t i = 0; i <= numbers; i++)
		coat->hull.vertices.items[i] = 0;
	coat->hull.vertices.count = numbers;
	for (uint32_t cell = 0; cell < coat->cells.count; cell++)
		if (!wrap_cell(coat, cell, err))
			return false;
	return true;
}

static struct vec3
place_in_cell(const struct texel_cell *cell, uint32_t luck, const float point[3], int column,
              int row)
{
	const double x = point[luck & LUCK_SWAPS], y = point[!(luck & LUCK_SWAPS)];

	return vec3((column + (luck & LUCK_FLIPS_U ? 1 - x : x)) / cell->repeats[0],
	            (row + (luck & LUCK_FLIPS_V ? 1 - y : y)) / cell->repeats[1], point[2]);
}

/* A triangle is kept if its middle is in the half of the patch that there is. */
static bool
spell_texel(struct texel_coat *coat, struct texel_content *all, uint32_t index, int column, int row,
            struct error *err)
{
	const struct texel_cell *cell = &coat->cells.items[index];
	const uint32_t luck = LUCK_OF(coat, index, (uint32_t)column, (uint32_t)row);
	const struct mesh mesh =
		mesh_buffer_view(&coat->reel->contents.items[coat_stage(coat, luck)].mesh);
	const uint32_t first = (uint32_t)(all->mesh.vertices.count / 3);
	float dye[3];

	vec3_store_floats(dye, coat_color(coat, index, column, row));
	if (!texel_content_make_room(all, mesh.vertex_count, mesh.face_count, err))
		return false;
	for (size_t i = 0; i < 3 * mesh.vertex_count; i += 3) {
		float color[3];

		for (size_t c = 0; c < 3; c++)
			color[c] = mesh.colors[i + c] * dye[c] *
			           (1 + coat->variety * LUCK_TINT((float)LUCK_SHADE(luck),
			                                          (float)LUCK_HUE(luck), (int)c));
		texel_content_put(
			all,
			cell_point(cell, place_in_cell(cell, luck, mesh.vertices + i, column, row)),
			vec3_load_floats(color), 0);
	}
	for (const uint32_t *face = mesh.faces; face < mesh.faces + 3 * mesh.face_count;
	     face += 3) {
		float middle[3] = {0};

		for (size_t i = 0; i < 9; i++)
			middle[i % 3] += mesh.vertices[3 * (size_t)face[i / 3] + i % 3] / 3;
		const struct vec3 at = place_in_cell(cell, luck, middle, column, row);

		if (!(patch_is_half(&coat->ground.quilt.patches.items[index]) && at.x + at.y > 1))
			mesh_buffer_put_face(&all->mesh, first + face[0], first + face[1],
			                     first + face[2]);
	}
	return true;
}

bool
texel_coat_spell_out(struct texel_coat *coat, struct error *err)
{
	struct texel_content all = {.mesh = coat->hull};
	double texels = 0;
	size_t most = 0;

	for (size_t i = 0; i < coat->cells.count; i++)
		texels += coat->cells.items[i].repeats[0] * coat->cells.items[i].repeats[1];
	for (size_t i = 0; i < coat->reel->contents.count; i++)
		most = coat->reel->contents.items[i].mesh.vertices.count / 3 > most
		               ? coat->reel->contents.items[i].mesh.vertices.count / 3
		               : most;
	if (texels * (double)most > LIMIT_GENERATED_VERTICES)
		return error_set(err,
		                 "as geometry its %.0f texels would have over %d vertices, which "
		                 "is the limit",
		                 texels, LIMIT_GENERATED_VERTICES);
	mesh_buffer_clear(&all.mesh);
	for (uint32_t i = 0; i < coat->cells.count; i++)
		for (int row = 0; row < (int)coat->cells.items[i].repeats[1]; row++)
			for (int column = 0;
			     column < (int)coat->cells.items[i].repeats[0] && !error_failed(err);
			     column++)
				spell_texel(coat, &all, i, column, row, err);
	coat->hull = all.mesh;
	list_free(&all.sides);
	return !error_failed(err);
}
