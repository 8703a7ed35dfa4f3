/* The shapes and materials of a robot's links. */
#include <string.h>

#include "color/srgb.h"
#include "formats/finish.h"
#include "formats/nearby.h"
#include "formats/urdf_parts.h"

static bool
is_defined(const struct xml_element *material)
{
	return xml_child(material, "color") || xml_child(material, "texture");
}

/* Viewers show these colours as they stand, so they are sRGB. */
static struct thing *
declare_material(struct scene *scene, const struct xml_element *element, const char *name,
                 struct error *err)
{
	const struct xml_element *picture = xml_child(element, "texture");
	const char *path = xml_attribute(picture, "filename");
	struct thing *material =
		scene_declare_unique(scene, KIND_MATERIAL, *name ? name : "material", err);
	struct finish finish = finish_plain();
	double rgba[4] = {1, 1, 1, 1};

	urdf_numbers(xml_child(element, "color"), "rgba", rgba, 4, err);
	finish.color = vec3(srgb_decode(rgba[0]), srgb_decode(rgba[1]), srgb_decode(rgba[2]));
	finish.opacity = rgba[3];
	finish_store(&finish, scene, material, err);
	if (path && *path && (finish.maps[MAP_COLOR].path = memory_copy_text(path, err))) {
		struct thing *textures[MAP_COUNT] = {0};

		finish.maps[MAP_COLOR].where = picture->where;
		textures[MAP_COLOR] = finish_add_texture(&finish, MAP_COLOR, NULL, 0, scene, err);
		finish_store_textures(textures, scene, material, err);
	}
	finish_free(&finish);
	return error_failed(err) ? NULL : material;
}

static bool
defines(const struct xml_element *material, const char *name)
{
	const char *own = xml_attribute(material, "name");

	return own && strcmp(own, name) == 0 && is_defined(material);
}

/* At the top of the file, or else in the first visual that spells it out. */
static const struct xml_element *
find_definition(const struct xml_element *robot, const char *name)
{
	for (const struct xml_element *at = xml_child(robot, "material"); at; at = xml_next(at))
		if (defines(at, name))
			return at;
	for (const struct xml_element *link = xml_child(robot, "link"); link; link = xml_next(link))
		for (const struct xml_element *at = xml_child(link, "visual"); at;
		     at = xml_next(at))
			if (defines(xml_child(at, "material"), name))
				return xml_child(at, "material");
	return NULL;
}

static bool
same_texts(const char *a, const char *b)
{
	return strcmp(a ? a : "", b ? b : "") == 0;
}

/* Exporters give many colours one name, so a visual's own colour comes before its name's. */
static bool
dress(struct urdf *urdf, const struct xml_element *material, struct thing *shape, struct error *err)
{
	const char *name = xml_attribute(material, "name") ? xml_attribute(material, "name") : "";
	const struct xml_element *shared = *name ? find_definition(urdf->robot, name) : NULL;
	const bool is_own =
		is_defined(material) &&
		(!shared || !same_texts(xml_attribute(xml_child(material, "color"), "rgba"),
	                                xml_attribute(xml_child(shared, "color"), "rgba")));
	struct thing *thing = is_own ? NULL : names_find(&urdf->materials, name);

	if (!is_own && !shared) {
		if (*name)
			error_warn(err, material->where,
			           "material \"%.60s\" is not defined; it will be grey", name);
		return true;
	}
	if (!thing &&
	    (thing = declare_material(urdf->scene, is_own ? material : shared, name, err)) &&
	    !is_own)
		names_add(&urdf->materials, name, thing, err);
	return scene_set_target(urdf->scene, shape, KEY_MATERIAL, thing, err);
}

static bool
is_grafted(const struct thing *thing)
{
	return thing->kind != KIND_CAMERA && thing->kind != KIND_LIGHT &&
	       !schema_is_deformer(thing->kind);
}

static bool
graft_values(struct scene *scene, const struct thing *thing, struct thing *const *copies,
             struct error *err)
{
	struct thing *copy = copies[thing->id];

	for (size_t i = 0; i < thing->values.count && !error_failed(err); i++) {
		const struct value *given = &thing->values.items[i];
		const enum key key = given->spec->key;
		struct value value;

		if (given->target && copies[given->target->id])
			scene_set_target(scene, copy, key, copies[given->target->id], err);
		else if (!given->target && key != KEY_BONES && key != KEY_WEIGHTS &&
		         value_copy(&value, given, err)) {
			value.where = NOWHERE;
			scene_set(scene, copy, &value, err);
		}
	}
	return !error_failed(err);
}

/* Copies the shapes of a model, as they stand, under a node and with its name before theirs. */
static bool
graft(struct scene *scene, const struct scene *model, const struct thing *node, struct error *err)
{
	struct thing **copies = memory_new(model->last_id + 1, sizeof *copies, err);

	for (size_t i = 0; i < model->things.count && !error_failed(err); i++) {
		const struct thing *thing = model->things.items[i];

		if (is_grafted(thing))
			copies[thing->id] = scene_declare_print(
				scene, thing->kind == KIND_JOINT ? KIND_NODE : thing->kind, err,
				"%s/%s", node->name, thing->name);
		if (is_grafted(thing) && thing_is_node(thing))
			scene_set_target(scene, copies[thing->id], KEY_PARENT, node, err);
	}
	for (size_t i = 0; i < model->things.count && !error_failed(err); i++)
		if (is_grafted(model->things.items[i]))
			graft_values(scene, model->things.items[i], copies, err);
	free(copies);
	return !error_failed(err);
}

static bool
read_model(const char *path, struct scene *model, enum model_format *format, struct error *err)
{
	struct input input = {0};

	if (input_open(&input, path, err) && sniff_model(&input, format, err)) {
		if (sniff_holds_meshes(*format))
			import_read(model, &input, *format, &(struct import_params){0}, err);
		else
			error_set(err, "%s: is no OBJ, STL, PLY, COLLADA, FBX or glTF mesh", path);
	}
	input_close(&input);
	return !error_failed(err);
}

/* As in ROS, a unit counts only where the file states it, and an up axis only in glTF. */
static bool
add_model(struct scene *scene, const char *path, struct vec3 scale, struct thing *node,
          struct error *err)
{
	struct error fault = {.warn = err->warn, .context = err->context};
	enum model_format format = MODEL_UNKNOWN;
	struct scene model;

	scene_init(&model);
	if (read_model(path, &model, &format, &fault)) {
		scale = vec3_scale(scale,
		                   format == MODEL_STL ? 1 : thing_real(&model.world, KEY_UNIT));
		if (format == MODEL_GLTF) {
			scene_set_quat(scene, node,
			               quat_mul(thing_rotation(node), quat_about(vec3_axis(0), 90)),
			               err);
			scale = vec3(scale.x, scale.z, scale.y);
		}
		if (vec3_distance(scale, vec3(1, 1, 1)) > 0)
			scene_set_vector(scene, node, KEY_SCALE, scale, err);
		graft(scene, &model, node, err);
	} else {
		error_warn(err, NOWHERE, "%s; leaving this mesh out", fault.message);
	}
	scene_free(&model);
	return !error_failed(err);
}

static bool
read_mesh(struct urdf *urdf, const struct xml_element *mesh, const char *path, struct thing *node,
          struct error *err)
{
	const char *text = xml_attribute(mesh, "scale");
	const bool is_uniform = text && !strpbrk(text, " ,");
	double scale[3] = {1, 1, 1};

	return urdf_numbers(mesh, "scale", scale, is_uniform ? 1 : 3, err) &&
	       add_model(urdf->scene, path,
	                 is_uniform ? vec3(*scale, *scale, *scale) : vec3_load(scale), node, err);
}

static bool
read_size(struct scene *scene, const struct xml_element *solid, struct thing *shape, enum key key,
          struct error *err)
{
	const struct key_spec *spec = schema_key(shape->kind, key);
	double numbers[3] = {0};

	if (!urdf_require(solid, spec->name, err) ||
	    !urdf_numbers(solid, spec->name, numbers, schema_width(spec->type), err))
		return false;
	return value_numbers_legal(spec, numbers)
	               ? scene_set_numbers(scene, shape, key, numbers, err)
	               : error_at(err, solid->where, "a %s cannot be negative", spec->name);
}

/* URDF's rods lie along z, and ours along y. */
static bool
read_solid(struct scene *scene, const struct xml_element *solid, struct thing *shape,
           struct error *err)
{
	if (shape->kind == KIND_BOX || shape->kind == KIND_SPHERE)
		return read_size(scene, solid, shape,
		                 shape->kind == KIND_BOX ? KEY_SIZE : KEY_RADIUS, err);
	return read_size(scene, solid, shape, KEY_RADIUS, err) &&
	       read_size(scene, solid, shape, KEY_LENGTH, err) &&
	       scene_set_quat(scene, shape,
	                      quat_mul(thing_rotation(shape), quat_about(vec3_axis(0), 90)), err);
}

/* NULL if the mesh is missing, or on error. */
static char *
find_mesh(struct urdf *urdf, const struct xml_element *mesh, struct error *err)
{
	const char *written = urdf_require(mesh, "filename", err);
	char *path = written ? nearby_find(mesh->where.file, written, err) : NULL;

	urdf->mesh_count++;
	if (!path && urdf->missing_count++ == 0)
		urdf->first_missing = mesh;
	return path;
}

/* URDF's solids have the names of ours. KIND_NODE for anything else. */
static enum kind
kind_of(const struct xml_element *geometry)
{
	static const enum kind solids[] = {KIND_BOX, KIND_SPHERE, KIND_CYLINDER, KIND_CAPSULE};

	for (size_t i = 0; i < COUNT_OF(solids); i++)
		if (xml_is(geometry, schema_kinds[solids[i]].name))
			return solids[i];
	return KIND_NODE;
}

static bool
read_visual(struct urdf *urdf, const struct xml_element *visual, const struct thing *link,
            struct error *err)
{
	const struct xml_element *holder = xml_child(visual, "geometry"),
				 *geometry = holder ? holder->first_child : NULL;
	const bool is_mesh = geometry && xml_is(geometry, "mesh");
	const enum kind kind = geometry ? kind_of(geometry) : KIND_NODE;
	char *path = is_mesh ? find_mesh(urdf, geometry, err) : NULL;

	if (!is_mesh && kind == KIND_NODE)
		error_warn(
			err, visual->where,
			"leaving out a visual that is no box, sphere, cylinder, capsule or mesh");
	if (!path && kind == KIND_NODE)
		return !error_failed(err);
	struct thing *shape = scene_declare_print(urdf->scene, kind, err, "%s/visual", link->name);
	if (scene_set_target(urdf->scene, shape, KEY_PARENT, link, err) &&
	    urdf_place(urdf->scene, shape, visual, err) &&
	    dress(urdf, xml_child(visual, "material"), shape, err))
		path ? read_mesh(urdf, geometry, path, shape, err)
		     : read_solid(urdf->scene, geometry, shape, err);
	free(path);
	return !error_failed(err);
}

bool
urdf_read_visuals(struct urdf *urdf, const struct xml_element *link, const struct thing *node,
                  struct error *err)
{
	for (const struct xml_element *at = xml_child(link, "visual"); at; at = xml_next(at))
		if (!read_visual(urdf, at, node, err))
			return false;
	return true;
}
