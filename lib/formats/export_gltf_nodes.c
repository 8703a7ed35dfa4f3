/* The nodes of a glTF file and what they refer to, once the whole clip has been seen. */
#include "base/number.h"
#include "formats/export_gltf.h"

static json_t *
node_at(const struct gltf_writer *writer, int index)
{
	return json_array_get(json_object_get(writer->document.root, "nodes"), (size_t)index);
}

static int
add_node(struct gltf_writer *writer, const char *name, int parent, struct error *err)
{
	const int index =
		gltf_append(writer->document.root, "nodes", json_pack("{ss}", "name", name), err);

	if (parent != NO_INDEX)
		gltf_append(node_at(writer, parent), "children", json_integer(index), err);
	return index;
}

/* What is as the format assumes goes unsaid. */
static void
put_path(json_t *node, enum path path, struct change change, struct error *err)
{
	static const float usual[PATH_COUNT][4] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
	double numbers[4];
	bool is_usual = true;

	for (size_t i = 0; i < path_width(path); i++) {
		numbers[i] = number_widen(change.numbers[i]);
		is_usual &= change.numbers[i] == usual[path][i];
	}
	if (!is_usual)
		gltf_put(node, gltf_path_names[path], gltf_numbers(numbers, path_width(path)), err);
}

/* A joint that moves is left in its pose at rest, which is what a rigger expects to find. */
static void
place_slot(struct gltf_writer *writer, const struct slot *slot, struct error *err)
{
	for (enum path path = 0; path < PATH_COUNT; path++) {
		const struct history *history = &slot->paths[path];

		put_path(node_at(writer, slot->index), path,
		         history->count > 1 && slot->has_rest ? slot->rest[path]
		                                              : gltf_first(writer, history, err),
		         err);
		gltf_animate_path(writer, slot->index, path, history, err);
	}
}

static json_t *
describe_mesh(const struct gltf_writer *writer, const struct variant *variant, int material,
              struct error *err)
{
	json_t *primitive = json_copy(variant->primitive);

	gltf_put(primitive, "material", json_integer(material), err);
	json_t *mesh = json_pack("{sss[o]}", "name", variant->name, "primitives", primitive);
	for (size_t i = 0; i < variant->targets.count; i++) {
		const float weight =
			gltf_first(writer, &variant->targets.items[i].weight, err).numbers[0];

		gltf_append(mesh, "weights", json_real(number_widen(weight)), err);
	}
	if (variant->targets.count > 0)
		gltf_put(mesh, "extras", json_incref(variant->extras), err);
	return mesh;
}

/* The material belongs to the mesh, so a variant has a mesh for each, on the same accessors. */
static json_t *
mesh_index(struct gltf_writer *writer, struct variant *variant, int material, struct error *err)
{
	char key[16];

	snprintf(key, sizeof key, "%d", material);
	if (!json_object_get(variant->meshes, key)) {
		json_t *mesh = describe_mesh(writer, variant, material, err);

		gltf_put(variant->meshes, key,
		         json_integer(gltf_append(writer->document.root, "meshes", mesh, err)),
		         err);
	}
	return json_incref(json_object_get(variant->meshes, key));
}

static int
skin_index(struct gltf_writer *writer, struct variant *variant, struct error *err)
{
	if (variant->skin != NO_INDEX)
		return variant->skin;
	json_t *skin = json_pack("{si}", "inverseBindMatrices", variant->bind);

	for (size_t i = 0; i < variant->joints.count; i++)
		gltf_append(skin, "joints", json_integer(variant->joints.items[i]->index), err);
	return variant->skin = gltf_append(writer->document.root, "skins", skin, err);
}

static void
attach(struct gltf_writer *writer, int index, const struct load *load, struct error *err)
{
	json_t *node = node_at(writer, index);

	if (load->kind == KIND_CAMERA) {
		gltf_put(node, "camera", json_integer(load->index), err);
	} else if (!load->variant) {
		gltf_put(gltf_extend(&writer->document, node, GLTF_LIGHTS, err), "light",
		         json_integer(load->index), err);
	} else {
		gltf_put(node, "mesh", mesh_index(writer, load->variant, load->index, err), err);
		if (load->variant->joints.count > 0)
			gltf_put(node, "skin", json_integer(skin_index(writer, load->variant, err)),
			         err);
		gltf_animate_weights(writer, index, load->variant, err);
	}
}

/* What comes and goes gets a node of its own, so that hiding it spares the slot's children. */
static void
load_slot(struct gltf_writer *writer, const struct slot *slot, struct error *err)
{
	bool has_skin = false;

	for (size_t i = 0; i < slot->loads.count; i++) {
		const struct load *load = &slot->loads.items[i];
		const bool is_skinned = load->variant && load->variant->joints.count > 0,
			   is_steady = load->shown.count == 1;

		if (is_skinned && !is_steady)
			exporter_lose(writer->exporter, LOSS_SKIN_CHANGE, slot->name, err);
		if (load->kind == KIND_LIGHT && !is_steady)
			exporter_lose(writer->exporter, LOSS_CHANGE, slot->name, err);
		if (is_skinned && has_skin)
			continue;
		has_skin |= is_skinned;
		const int node = is_steady && !slot->is_in_skin
		                         ? slot->index
		                         : add_node(writer, slot->name, slot->index, err);
		attach(writer, node, load, err);
		if (is_steady || is_skinned)
			continue;
		put_path(node_at(writer, node), PATH_SCALE, gltf_first(writer, &load->shown, err),
		         err);
		gltf_animate_showing(writer, node, &load->shown, err);
	}
}

/* Only a skin can say that nodes are joints, so a bare skeleton gets one that none wears. */
static void
add_bare_skin(struct gltf_writer *writer, struct error *err)
{
	json_t *skin = json_object();

	for (size_t i = 0; i < writer->slots.items.count; i++) {
		const struct slot *slot = writer->slots.items.items[i];

		if (slot->is_used && slot->is_joint && !slot->is_in_skin)
			gltf_append(skin, "joints", json_integer(slot->index), err);
	}
	if (json_object_size(skin) > 0)
		gltf_append(writer->document.root, "skins", json_incref(skin), err);
	json_decref(skin);
}

/*
 * A node above all the others converts the unit and up axis, and gives joints the one root that
 * the format asks for. NO_INDEX if neither is needed.
 */
static int
add_top(struct gltf_writer *writer, struct error *err)
{
	const struct quat q = writer->exporter->turn;
	const float scale = (float)writer->exporter->scale;
	size_t roots = 0;
	bool has_joints = false;

	for (size_t i = 0; i < writer->slots.items.count; i++) {
		const struct slot *slot = writer->slots.items.items[i];

		roots += slot->is_used && !slot->parent;
		has_joints |= slot->is_joint || slot->is_in_skin;
	}
	if (scale == 1 && q.w == 1 && (roots == 1 || (roots > 1 && !has_joints)))
		return NO_INDEX;
	const int top = add_node(writer, CONVERSION_NODE, NO_INDEX, err);
	put_path(node_at(writer, top), PATH_ROTATION,
	         (struct change){0, {(float)q.x, (float)q.y, (float)q.z, (float)q.w}}, err);
	put_path(node_at(writer, top), PATH_SCALE, (struct change){0, {scale, scale, scale}}, err);
	return top;
}

static void
add_scene(struct gltf_writer *writer, struct error *err)
{
	const int top = add_top(writer, err);
	json_t *scene = json_object();

	if (top != NO_INDEX)
		gltf_append(scene, "nodes", json_integer(top), err);
	for (size_t i = 0; i < writer->slots.items.count; i++) {
		struct slot *slot = writer->slots.items.items[i];

		if (!slot->is_used)
			continue;
		slot->index =
			add_node(writer, slot->name, slot->parent ? slot->parent->index : top, err);
		if (!slot->parent && top == NO_INDEX)
			gltf_append(scene, "nodes", json_integer(slot->index), err);
	}
	gltf_put(writer->document.root, "scene",
	         json_integer(gltf_append(writer->document.root, "scenes", scene, err)), err);
}

bool
gltf_lay_out(struct gltf_writer *writer, struct error *err)
{
	add_scene(writer, err);
	for (size_t i = 0; i < writer->slots.items.count && !error_failed(err); i++) {
		const struct slot *slot = writer->slots.items.items[i];

		if (slot->is_used) {
			place_slot(writer, slot, err);
			load_slot(writer, slot, err);
		}
	}
	add_bare_skin(writer, err);
	if (writer->animation)
		gltf_append(writer->document.root, "animations", json_incref(writer->animation),
		            err);
	return !error_failed(err);
}
