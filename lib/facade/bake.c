#include "facade/bake.h"

#include "facade/atlas.h"
#include "image/encode.h"
#include "plane/channels.h"
#include "scene/camera.h"
#include "scene/settle.h"

static const struct thing *
add_material(struct scene *scene, const struct atlas *atlas, bool glows, int threads,
             struct error *err)
{
	struct thing *texture = scene_declare_unique(scene, KIND_TEXTURE, "photomodel/atlas", err),
		     *material =
			     scene_declare_unique(scene, KIND_MATERIAL, "photomodel/baked", err);
	struct image image = {0};
	struct buffer png = {0};

	if (image_resize(&image, atlas->planes->width, atlas->planes->height, 3, SAMPLE_U8, err)) {
		planes_to_image(&image, atlas->planes, 3, threads);
		png_encode_bytes(&png, &image, err);
	}
	scene_set_bytes(scene, texture, KEY_DATA, png.bytes, png.length, err);
	scene_set_vector(scene, material, KEY_COLOR, vec3(!glows, !glows, !glows), err);
	scene_set_real(scene, material, KEY_SPECULAR, 0, err);
	scene_set_real(scene, material, KEY_ROUGHNESS, 1, err);
	scene_set_target(scene, material, glows ? KEY_EMIT_TEXTURE : KEY_TEXTURE, texture, err);
	buffer_free(&png);
	image_free(&image);
	return material;
}

static bool
add_facet(struct mesh_buffer *mesh, const struct site *site, const struct atlas *atlas,
          size_t number, struct error *err)
{
	const struct facet *facet = &site->facets.items[number];

	if (!mesh_buffer_make_room(mesh, 3 * facet->count, facet->count, err))
		return false;
	for (size_t i = 3 * facet->first; i < 3 * (facet->first + facet->count); i++) {
		const uint32_t vertex = (uint32_t)(mesh->vertices.count / 3);
		double place[2];

		atlas_place(atlas, site, number, site_vertex(site, i), place);
		mesh_buffer_put_point(
			mesh, (struct surface_point){vec3_add(site_vertex(site, i), site->anchor),
		                                     facet->normal, place[0] / atlas->planes->width,
		                                     1 - place[1] / atlas->planes->height});
		if (i % 3 == 2)
			mesh_buffer_put_face(mesh, vertex - 2, vertex - 1, vertex);
	}
	return true;
}

static void
add_meshes(struct scene *scene, const struct site *site, const struct atlas *atlas,
           const struct thing *material, struct error *err)
{
	struct mesh_buffer mesh = {0};

	for (size_t i = 0; i < site->facets.count && add_facet(&mesh, site, atlas, i, err); i++) {
		const size_t part = site->facets.items[i].part;

		if (i + 1 < site->facets.count && site->facets.items[i + 1].part == part)
			continue;
		struct thing *thing =
			scene_declare_unique(scene, KIND_MESH, site->parts.items[part], err);

		scene_set_target(scene, thing, KEY_MATERIAL, material, err);
		scene_set_reals(scene, thing, KEY_VERTICES, mesh.vertices.items,
		                mesh.vertices.count, err);
		scene_set_reals(scene, thing, KEY_UVS, mesh.uvs.items, mesh.uvs.count, err);
		scene_set_indices(scene, thing, KEY_FACES, mesh.faces.items, mesh.faces.count, err);
		mesh_buffer_clear(&mesh);
	}
	mesh_buffer_free(&mesh);
}

bool
facade_bake(const struct site *site, const struct bake_params *params, struct scene_writer *writer,
            struct error *err)
{
	const struct thing *world = &site->reader.scene.world;
	struct atlas atlas = {0};
	struct scene scene;

	scene_init(&scene);
	for (size_t i = 0; i < world->values.count; i++)
		scene_set_copy(&scene, &scene.world, &world->values.items[i], err);
	for (size_t i = 0; i < site->photos.count; i++) {
		const struct photo *photo = &site->photos.items[i];
		const struct camera camera = site_camera(site, photo);

		scene_add_camera(&scene, photo->name, &camera,
		                 (double)photo->projector.width / photo->projector.height, err);
	}
	if (facade_atlas_bake(&atlas, site, params->side, err))
		add_meshes(&scene, site, &atlas,
		           add_material(&scene, &atlas, params->glows, site->threads, err), err);
	if (!error_failed(err) && scene_settle(&scene, err))
		scene_write(writer, &scene, err);
	facade_atlas_free(&atlas);
	scene_free(&scene);
	return !error_failed(err);
}
