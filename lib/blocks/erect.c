#include "blocks/erect.h"

#include "geom/shape.h"
#include "scene/camera.h"
#include "scene/settle.h"

static void
add_picture(struct scene *scene, const struct brief_photo *photo, struct error *err)
{
	struct array data = {0};

	if (array_copy(&data, &photo->file, err)) {
		struct thing *texture =
			scene_declare_print(scene, KIND_TEXTURE, err, "%s/photo", photo->name);

		scene_set_array(scene, texture, KEY_DATA, &data, err);
		scene_set_target(scene, scene_find(scene, photo->name), KEY_TEXTURE, texture, err);
	}
}

static void
add_mesh(struct scene *scene, const char *name, const struct mesh *mesh, struct error *err)
{
	struct thing *thing = scene_declare_unique(scene, KIND_MESH, name, err);

	scene_set_reals(scene, thing, KEY_VERTICES, mesh->vertices, 3 * mesh->vertex_count, err);
	scene_set_indices(scene, thing, KEY_FACES, mesh->faces, 3 * mesh->face_count, err);
}

/* Corners that coincide, as on a ridge, become one vertex, and faces of no area are left out. */
static void
add_block(struct scene *scene, const struct block *block, const double *lengths, struct error *err)
{
	float vertices[3 * BLOCK_CORNERS];
	uint32_t numbers[BLOCK_CORNERS], faces[6 * BLOCK_SIDES];
	struct mesh mesh = {.vertices = vertices, .faces = faces};

	for (int corner = 0; corner < BLOCK_CORNERS; corner++) {
		const struct vec3 place = block_corner(block, corner, lengths);
		int twin = 0;

		while (twin < corner &&
		       vec3_distance(block_corner(block, twin, lengths), place) > 0)
			twin++;
		numbers[corner] = twin < corner ? numbers[twin] : (uint32_t)mesh.vertex_count++;
		vec3_store_floats(vertices + 3 * numbers[corner], place);
	}
	for (int half = 0; half < 2 * BLOCK_SIDES; half++) {
		const int *corners = block_side_corners[half / 2];
		uint32_t *face = faces + 3 * mesh.face_count;

		face[0] = numbers[corners[0]];
		face[1] = numbers[corners[1 + half % 2]];
		face[2] = numbers[corners[2 + half % 2]];
		mesh.face_count += face[0] != face[1] && face[1] != face[2] && face[2] != face[0];
	}
	add_mesh(scene, block->name, &mesh, err);
}

static void
add_ground(struct scene *scene, struct bounds building, double reach, struct error *err)
{
	static const uint32_t faces[] = {0, 2, 3, 0, 3, 1};
	float vertices[12];

	for (int corner = 0; corner < 4; corner++) {
		struct vec3 place = bounds_corner(bounds_widen(building, reach),
		                                  (corner & 1) | (corner & 2) << 1);

		place.y = building.low.y;
		vec3_store_floats(vertices + 3 * corner, place);
	}
	add_mesh(scene, "ground",
	         &(struct mesh){
			 .vertices = vertices, .faces = faces, .vertex_count = 4, .face_count = 2},
	         err);
}

bool
solution_erect(const struct solution *solution, struct scene *scene, double ground,
               struct error *err)
{
	const struct brief *brief = solution->fitting.brief;

	for (size_t i = 0; i < brief->photos.count; i++) {
		const struct brief_photo *photo = &brief->photos.items[i];
		const struct camera camera = solution_camera(solution, i);

		scene_add_camera(scene, photo->name, &camera, photo->width / photo->height, err);
	}
	for (size_t i = 0; i < brief->blocks.count; i++)
		add_block(scene, &brief->blocks.items[i], solution->lengths, err);
	if (ground > 0)
		add_ground(scene, brief_bounds(brief, solution->lengths), ground, err);
	for (size_t i = 0; i < brief->photos.count && !error_failed(err); i++)
		if (brief->photos.items[i].file.count > 0)
			add_picture(scene, &brief->photos.items[i], err);
	return !error_failed(err) && scene_settle(scene, err);
}
