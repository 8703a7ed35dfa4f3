/* The hierarchy of a glTF file, with its names and transforms. */
#include "base/limits.h"
#include "formats/gltf_parts.h"

struct thing *
gltf_declare(struct gltf *gltf, enum kind kind, struct gltf_value object, struct error *err)
{
	const char *name = gltf_text(gltf_get(object, "name", err), "", err);
	char made_up[48];

	snprintf(made_up, sizeof made_up, "%s%zu", schema_kinds[kind].name, object.index);
	struct thing *thing = scene_declare_unique(gltf->scene, kind, *name ? name : made_up, err);
	if (thing)
		thing->where = gltf->where;
	return thing;
}

/* The node that an item of an array of indices refers to; NULL on error. */
static struct gltf_node *
node_at(struct gltf *gltf, struct gltf_value indices, size_t place, struct error *err)
{
	const struct gltf_value node =
		gltf_follow(gltf_at(indices, place), gltf_table(gltf, "nodes", err), err);

	return node.json ? &gltf->nodes.items[node.index] : NULL;
}

static bool
link_children(struct gltf *gltf, struct gltf_value node, struct error *err)
{
	const struct gltf_value children = gltf_get(node, "children", err);

	for (size_t i = 0; i < gltf_count(children, err); i++) {
		struct gltf_node *child = node_at(gltf, children, i, err);

		if (child && child->parent)
			return error_set(err, "nodes[%td] has two parents",
			                 child - gltf->nodes.items);
		if (child)
			child->parent = &gltf->nodes.items[node.index];
	}
	return !error_failed(err);
}

/* A file without scenes is a library, all of which is shown. */
static bool
mark_roots(struct gltf *gltf, struct error *err)
{
	const struct gltf_value scenes = gltf_table(gltf, "scenes", err);
	const struct gltf_value chosen = gltf_link(gltf, gltf->root, "scene", "scenes", err);
	const struct gltf_value roots =
		gltf_get(chosen.json ? chosen : gltf_at(scenes, 0), "nodes", err);

	for (size_t i = 0; i < gltf->nodes.count; i++)
		gltf->nodes.items[i].is_root = gltf_count(scenes, err) == 0;
	for (size_t i = 0; i < gltf_count(roots, err); i++) {
		struct gltf_node *root = node_at(gltf, roots, i, err);

		if (root)
			root->is_root = true;
	}
	return !error_failed(err);
}

static bool
mark_shown(struct gltf *gltf, size_t index, struct error *err)
{
	struct gltf_node *node = &gltf->nodes.items[index];
	size_t depth = 0;

	for (const struct gltf_node *above = node; above; above = above->parent) {
		if (++depth > gltf->nodes.count)
			return error_set(err, "the parents of nodes[%zu] form a loop", index);
		if (depth > LIMIT_PARENT_DEPTH)
			return error_set(err, "the parents of nodes[%zu] loop, or are over %d deep",
			                 index, LIMIT_PARENT_DEPTH);
		node->is_shown |= above->is_root;
	}
	return true;
}

static void
mark_needed(struct gltf_node *node)
{
	for (; node && !node->is_needed; node = node->parent)
		node->is_needed = true;
}

/* A skin that no node wears still says which nodes are joints, as in a file of bare motion. */
static void
mark_joints(struct gltf *gltf, struct gltf_value skin, bool is_worn, struct error *err)
{
	const struct gltf_value joints = gltf_get(skin, "joints", err);

	for (size_t i = 0; i < gltf_count(joints, err); i++) {
		struct gltf_node *joint = node_at(gltf, joints, i, err);

		if (joint)
			joint->is_joint = true;
		if (is_worn)
			mark_needed(joint);
	}
}

static bool
mark_nodes(struct gltf *gltf, struct gltf_value nodes, struct error *err)
{
	const struct gltf_value skins = gltf_table(gltf, "skins", err);

	for (size_t i = 0; i < gltf_count(nodes, err); i++)
		link_children(gltf, gltf_at(nodes, i), err);
	mark_roots(gltf, err);
	for (size_t i = 0; i < gltf_count(nodes, err); i++)
		mark_shown(gltf, i, err);
	for (size_t i = 0; i < gltf_count(skins, err); i++)
		mark_joints(gltf, gltf_at(skins, i), false, err);
	for (size_t i = 0; i < gltf_count(nodes, err); i++)
		if (gltf->nodes.items[i].is_shown) {
			mark_needed(&gltf->nodes.items[i]);
			mark_joints(gltf, gltf_link(gltf, gltf_at(nodes, i), "skin", "skins", err),
			            true, err);
		}
	return !error_failed(err);
}

/* Joints get their own names first, and then other nodes; only then is any name made up. */
static bool
declare_nodes(struct gltf *gltf, struct gltf_value nodes, struct error *err)
{
	for (int round = 0; round < 4; round++)
		for (size_t i = 0; i < gltf_count(nodes, err); i++) {
			struct gltf_node *node = &gltf->nodes.items[i];
			const struct gltf_value object = gltf_at(nodes, i);
			const char *name = gltf_text(gltf_get(object, "name", err), "", err);

			if (node->is_needed && !node->thing && node->is_joint == (round % 2 == 0) &&
			    (round >= 2 || (*name && !scene_find(gltf->scene, name))))
				node->thing = gltf_declare(
					gltf, node->is_joint ? KIND_JOINT : KIND_NODE, object, err);
		}
	return !error_failed(err);
}

static void
place_by_matrix(struct gltf *gltf, struct thing *thing, const double matrix[16], struct error *err)
{
	const struct affine map = {vec3_load(matrix), vec3_load(matrix + 4), vec3_load(matrix + 8),
	                           vec3_load(matrix + 12)};
	const struct affine_parts parts = affine_split(&map);

	if (!(vec3_length(parts.scale) <= SCHEMA_LARGEST))
		error_set(err, "the matrix of \"%.60s\" is too large", thing->name);
	if (affine_is_sheared(&map))
		error_warn(err, gltf->where, "the shear in the matrix of \"%.60s\" is left out",
		           thing->name);
	scene_set_vector(gltf->scene, thing, KEY_POS, parts.position, err);
	scene_set_quat(gltf->scene, thing, parts.rotation, err);
	scene_set_vector(gltf->scene, thing, KEY_SCALE, parts.scale, err);
}

static void
place_node(struct gltf *gltf, struct gltf_value object, struct error *err)
{
	const struct gltf_node *node = &gltf->nodes.items[object.index];
	struct scene *scene = gltf->scene;
	double n[16];

	if (node->parent)
		scene_set_target(scene, node->thing, KEY_PARENT, node->parent->thing, err);
	if (gltf_reals(gltf_get(object, "matrix", err), n, 16, err))
		place_by_matrix(gltf, node->thing, n, err);
	if (gltf_reals(gltf_get(object, "translation", err), n, 3, err))
		scene_set_numbers(scene, node->thing, KEY_POS, n, err);
	if (gltf_reals(gltf_get(object, "rotation", err), n, 4, err))
		scene_set_quat(scene, node->thing, quat_unit((struct quat){n[3], n[0], n[1], n[2]}),
		               err);
	if (gltf_reals(gltf_get(object, "scale", err), n, 3, err))
		scene_set_numbers(scene, node->thing, KEY_SCALE, n, err);
}

bool
gltf_read_nodes(struct gltf *gltf, struct error *err)
{
	const struct gltf_value nodes = gltf_table(gltf, "nodes", err);

	if (!mark_nodes(gltf, nodes, err) || !declare_nodes(gltf, nodes, err))
		return false;
	if (gltf->scene->things.count == 0)
		error_warn(err, gltf->where, "its scene has no nodes");
	for (size_t i = 0; i < gltf_count(nodes, err); i++)
		if (gltf->nodes.items[i].thing)
			place_node(gltf, gltf_at(nodes, i), err);
	return !error_failed(err);
}
