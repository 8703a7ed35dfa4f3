/* The hierarchy, with its names and transforms. */
#include <string.h>

#include "base/number.h"
#include "base/path.h"
#include "formats/assimp_parts.h"

static void
add_model_name(const struct assimp *model, struct buffer *name)
{
	const char *base = path_base(model->where.file);
	const size_t stem = path_stem_length(base);

	if (model->params->name)
		buffer_add_text(name, model->params->name);
	else if (base[stem])
		buffer_add(name, base, stem);
	else
		buffer_add_text(name, "model");
}

struct thing *
assimp_declare(struct assimp *model, enum kind kind, const char *name, const struct thing *parent,
               struct error *err)
{
	struct buffer text = {0};

	buffer_add_text(&text, *name || !parent ? name : parent->name);
	if (text.length == 0)
		add_model_name(model, &text);
	if (!*name && (parent || !schema_kinds[kind].is_node))
		buffer_print(&text, "/%s", schema_kinds[kind].name);
	for (size_t i = 0; i < text.length; i++)
		if ((unsigned char)text.bytes[i] < ' ')
			text.bytes[i] = ' ';
	struct thing *thing = buffer_check(&text, err)
	                              ? scene_declare_unique(model->scene, kind, text.bytes, err)
	                              : NULL;
	buffer_free(&text);
	if (parent)
		scene_set_target(model->scene, thing, KEY_PARENT, parent, err);
	return error_failed(err) ? NULL : thing;
}

static size_t
count_nodes(const struct aiNode *node)
{
	size_t count = 1;

	for (size_t i = 0; i < node->mNumChildren; i++)
		count += count_nodes(node->mChildren[i]);
	return count;
}

static void
list_tree(struct assimp *model, const struct aiNode *source, struct assimp_node *parent,
          struct error *err)
{
	struct assimp_node *node = &model->nodes.items[model->nodes.count++];

	*node = (struct assimp_node){.source = source, .parent = parent};
	if (!names_find(&model->by_name, source->mName.data))
		names_add(&model->by_name, source->mName.data, node, err);
	for (size_t i = 0; i < source->mNumChildren; i++)
		list_tree(model, source->mChildren[i], node, err);
}

bool
assimp_list_nodes(struct assimp *model, struct error *err)
{
	names_free(&model->by_name);
	model->nodes.count = 0;
	if (list_reserve(&model->nodes, count_nodes(model->source->mRootNode), err))
		list_tree(model, model->source->mRootNode, NULL, err);
	return !error_failed(err);
}

/* The bones of any skin are joints, and so is whatever lies between two of them. */
static void
mark_joints(struct assimp *model)
{
	for (size_t i = 0; i < model->source->mNumMeshes; i++)
		for (size_t j = 0; j < model->source->mMeshes[i]->mNumBones; j++) {
			struct assimp_node *node = names_find(
				&model->by_name, model->source->mMeshes[i]->mBones[j]->mName.data);

			if (node)
				node->is_joint = true;
		}
	for (size_t i = 0; i < model->nodes.count; i++) {
		struct assimp_node *node = &model->nodes.items[i], *above = node->parent;

		while (node->is_joint && above && !above->is_joint)
			above = above->parent;
		for (struct assimp_node *at = node; node->is_joint && above && at->parent != above;
		     at = at->parent)
			at->parent->is_joint = true;
	}
}

/* "" for the names that assimp and the menders make up. */
static const char *
name_of(const struct assimp *model, const struct assimp_node *node)
{
	const char *name = node->source->mName.data, *colon = strchr(name, ':');

	if (model->format == MODEL_OBJ)
		return node->parent && colon ? colon + 1 : "";
	return !node->parent || *name == '<' || strstr(name, "$ColladaAutoName$") ? "" : name;
}

/* A deformer would not follow the copy to its own joints or weights. */
static enum kind
kind_of_mesh(const struct assimp *model, unsigned index)
{
	const struct aiMesh *source = model->source->mMeshes[index];

	return model->meshes[index] && source->mNumBones + source->mNumAnimMeshes == 0
	               ? KIND_INSTANCE
	               : KIND_MESH;
}

static bool
is_its_mesh(const struct assimp_node *node)
{
	return node->source->mNumMeshes == 1 && node->source->mNumChildren == 0 && !node->is_joint;
}

static void
declare_node(struct assimp *model, struct assimp_node *node, struct error *err)
{
	const unsigned *meshes = node->source->mMeshes;
	const enum kind kind = is_its_mesh(node) ? kind_of_mesh(model, *meshes)
	                       : node->is_joint  ? KIND_JOINT
	                                         : KIND_NODE;

	node->thing = assimp_declare(model, kind, name_of(model, node), NULL, err);
	if (kind == KIND_MESH)
		model->meshes[*meshes] = node->thing;
}

/* Joints get their own names first, and then other nodes; only then is any name made up. */
static bool
declare_nodes(struct assimp *model, struct error *err)
{
	const struct assimp_node *root = model->nodes.items;
	const bool needs_root =
		root->source->mNumMeshes > 0 || root->is_joint || model->root.y.y != 1;

	for (int round = 0; round < 4; round++)
		for (size_t i = !needs_root; i < model->nodes.count && !error_failed(err); i++) {
			struct assimp_node *node = &model->nodes.items[i];
			const char *name = name_of(model, node);

			if (!node->thing && node->is_joint == (round % 2 == 0) &&
			    (round >= 2 || (*name && !scene_find(model->scene, name))))
				declare_node(model, node, err);
		}
	return !error_failed(err);
}

static struct vec3
widen(struct vec3 v)
{
	return vec3(number_widen((float)v.x), number_widen((float)v.y), number_widen((float)v.z));
}

static bool
place_node(struct assimp *model, const struct assimp_node *node, struct error *err)
{
	const struct affine map =
		node->parent ? assimp_affine(&node->source->mTransformation) : model->root;
	const struct affine_parts parts = affine_split(&map);
	struct scene *scene = model->scene;

	if (!(vec3_length(parts.position) + vec3_length(parts.scale) <= SCHEMA_LARGEST))
		return error_at(err, model->where,
		                "the transform of \"%.60s\" is not finite, or is too large",
		                node->thing->name);
	if (affine_is_sheared(&map))
		error_warn(err, model->where, "the shear in the matrix of \"%.60s\" is left out",
		           node->thing->name);
	if (node->parent && node->parent->thing)
		scene_set_target(scene, node->thing, KEY_PARENT, node->parent->thing, err);
	if (vec3_length(parts.position) > 0)
		scene_set_vector(scene, node->thing, KEY_POS, widen(parts.position), err);
	if (fabs(parts.rotation.w) < 1)
		scene_set_quat(scene, node->thing, parts.rotation, err);
	if (vec3_distance(parts.scale, vec3(1, 1, 1)) > 1e-6)
		scene_set_vector(scene, node->thing, KEY_SCALE, widen(parts.scale), err);
	return !error_failed(err);
}

static bool
add_meshes(struct assimp *model, const struct assimp_node *node, struct error *err)
{
	for (size_t i = 0; i < node->source->mNumMeshes && !error_failed(err); i++) {
		const unsigned index = node->source->mMeshes[i];
		struct thing *mesh = is_its_mesh(node)
		                             ? node->thing
		                             : assimp_declare(model, kind_of_mesh(model, index), "",
		                                              node->thing, err);

		if (mesh && !model->meshes[index])
			model->meshes[index] = mesh;
		if (mesh && mesh->kind == KIND_INSTANCE)
			scene_set_target(model->scene, mesh, KEY_OF, model->meshes[index], err);
		else if (mesh)
			assimp_read_mesh(model, model->source->mMeshes[index], mesh, err);
	}
	return !error_failed(err);
}

bool
assimp_read_nodes(struct assimp *model, struct error *err)
{
	model->meshes = memory_new(model->source->mNumMeshes, sizeof *model->meshes, err);
	mark_joints(model);
	if (!model->meshes || !declare_nodes(model, err))
		return false;
	model->last_node_id = model->scene->last_id;
	for (size_t i = 0; i < model->nodes.count; i++) {
		const struct assimp_node *node = &model->nodes.items[i];

		if (node->thing && (!place_node(model, node, err) || !add_meshes(model, node, err)))
			return false;
	}
	return true;
}
