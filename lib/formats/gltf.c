/* The glTF reader as a whole. */
#include "formats/gltf.h"

#include "base/words.h"
#include "formats/gltf_parts.h"

static const char *const known_extensions[] = {
	GLTF_LIGHTS,
	GLTF_SHEEN,
	GLTF_TRANSLUCENCY,
	"KHR_materials_dispersion",
	"KHR_materials_emissive_strength",
	"KHR_materials_ior",
	"KHR_materials_pbrSpecularGlossiness",
	"KHR_materials_specular",
	"KHR_materials_transmission",
	"KHR_materials_unlit",
	"KHR_mesh_quantization",
	"KHR_texture_transform",
	NULL,
};

static bool
check_extensions(const struct gltf *gltf, struct error *err)
{
	const struct gltf_value required = gltf_table(gltf, "extensionsRequired", err);

	for (size_t i = 0; i < gltf_count(required, err); i++) {
		const char *name = gltf_text(gltf_at(required, i), "", err);

		if (words_find(known_extensions, name) < 0)
			return error_set(err,
			                 "it requires the extension %.60s, which cannot be read; "
			                 "export it again without",
			                 name);
	}
	return !error_failed(err);
}

/* Gives a list one zeroed item for each of a table's. */
#define match_table(gltf, list, name, err)                                      \
	((list)->count = gltf_count(gltf_table(gltf, name, err), err),          \
	 (list)->items = memory_new((list)->count, sizeof *(list)->items, err), \
	 (list)->items || ((list)->count = 0))

static bool
make_tables(struct gltf *gltf, struct error *err)
{
	return match_table(gltf, &gltf->buffers, "buffers", err) &&
	       match_table(gltf, &gltf->nodes, "nodes", err) &&
	       match_table(gltf, &gltf->meshes, "meshes", err) &&
	       match_table(gltf, &gltf->materials, "materials", err) &&
	       match_table(gltf, &gltf->textures, "textures", err) && !error_failed(err);
}

static bool
read_contents(struct gltf *gltf, struct error *err)
{
	const struct gltf_value nodes = gltf_table(gltf, "nodes", err);

	for (size_t i = 0; i < gltf_count(nodes, err); i++) {
		const struct gltf_value node = gltf_at(nodes, i);

		if (gltf->nodes.items[i].is_shown && gltf_read_mesh(gltf, node, err) &&
		    gltf_read_camera(gltf, node, err))
			gltf_read_light(gltf, node, err);
	}
	scene_set_real(gltf->scene, &gltf->scene->world, KEY_UNIT, 1, err);
	return scene_set_real(gltf->scene, &gltf->scene->world, KEY_UP, UP_Y, err);
}

static void
gltf_free(struct gltf *gltf)
{
	for (size_t i = 0; i < gltf->buffers.count; i++)
		buffer_free(&gltf->buffers.items[i]);
	for (size_t i = 0; i < gltf->nodes.count; i++)
		list_free(&gltf->nodes.items[i].morphs);
	list_free(&gltf->buffers);
	list_free(&gltf->nodes);
	list_free(&gltf->meshes);
	list_free(&gltf->materials);
	list_free(&gltf->textures);
	json_decref(gltf->root.json);
	buffer_free(&gltf->file);
}

bool
gltf_read(struct scene *scene, struct input *input, const struct import_params *params,
          struct error *err)
{
	struct gltf gltf = {.scene = scene, .params = params, .where.file = input->name};

	if (input_read_all(input, &gltf.file, UINT32_MAX, err) &&
	    !(gltf_parse(&gltf, err) && check_extensions(&gltf, err) && make_tables(&gltf, err) &&
	      gltf_read_nodes(&gltf, err) && read_contents(&gltf, err) &&
	      gltf_read_animation(&gltf, err)))
		error_locate(err, gltf.where);
	gltf_free(&gltf);
	return !error_failed(err);
}
