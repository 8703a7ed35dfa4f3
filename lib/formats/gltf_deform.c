/* The morph targets and skins of a glTF file. */
#include <string.h>

#include "formats/gltf_parts.h"

static bool
moves(const struct array *offsets, size_t vertex)
{
	return offsets->count > 0 && vec3_length(vec3_load_floats(offsets->reals + 3 * vertex)) > 0;
}

static void
keep_only(struct array *offsets, const uint32_t *vertices, size_t count)
{
	if (offsets->count == 0)
		return;
	for (size_t i = 0; i < count; i++)
		memmove(offsets->reals + 3 * i, offsets->reals + 3 * (size_t)vertices[i],
		        3 * sizeof(float));
	offsets->count = 3 * count;
}

/* A target that moves a small part of its mesh, as a smile does, lists only that part. */
static bool
set_offsets(struct scene *scene, struct thing *morph, struct array *offsets, struct array *normals,
            size_t vertex_count, struct error *err)
{
	LIST(uint32_t) moved = {0};

	for (size_t i = 0; i < vertex_count && !error_failed(err); i++)
		if (moves(offsets, i) || moves(normals, i))
			(void)list_push(&moved, (uint32_t)i, err);
	if (moved.count < vertex_count / 2) {
		keep_only(offsets, moved.items, moved.count);
		keep_only(normals, moved.items, moved.count);
		scene_set_indices(scene, morph, KEY_INDICES, moved.items, moved.count, err);
	}
	if (offsets->count > 0)
		scene_set_array(scene, morph, KEY_OFFSETS, offsets, err);
	if (normals->count > 0)
		scene_set_array(scene, morph, KEY_NORMALS, normals, err);
	list_free(&moved);
	return !error_failed(err);
}

static bool
read_target(struct gltf *gltf, struct gltf_value target, const struct thing *mesh,
            struct thing *morph, struct error *err)
{
	const struct gltf_value position = gltf_get(target, "POSITION", err),
				normal = gltf_get(target, "NORMAL", err);
	struct array offsets = {0}, normals = {0};

	if (position.json)
		gltf_read_attribute(gltf, position, mesh, ARRAY_REALS, 3, &offsets, err);
	if (normal.json && thing_find(mesh, KEY_NORMALS))
		gltf_read_attribute(gltf, normal, mesh, ARRAY_REALS, 3, &normals, err);
	set_offsets(gltf->scene, morph, &offsets, &normals,
	            thing_array(mesh, KEY_VERTICES)->count / 3, err);
	array_free(&offsets);
	array_free(&normals);
	return !error_failed(err);
}

/* The format gives targets no names, but its writers agree on a list among the mesh's extras. */
static struct thing *
declare_morph(struct gltf *gltf, struct gltf_value mesh, struct gltf_value target,
              struct error *err)
{
	const json_t *names = json_object_get(json_object_get(mesh.json, "extras"), "targetNames");
	const char *name = json_string_value(json_array_get(names, target.index));

	return name && *name ? scene_declare_unique(gltf->scene, KIND_MORPH, name, err)
	                     : gltf_declare(gltf, KIND_MORPH, target, err);
}

bool
gltf_read_morphs(struct gltf *gltf, struct gltf_value node, struct gltf_value primitive,
                 struct thing *mesh, struct error *err)
{
	const struct gltf_value source = gltf_link(gltf, node, "mesh", "meshes", err);
	const struct gltf_value targets = gltf_get(primitive, "targets", err);
	const struct gltf_value weights =
		gltf_get(gltf_get(node, "weights", err).json ? node : source, "weights", err);
	struct gltf_node *carrier = &gltf->nodes.items[node.index];
	const size_t count = gltf_count(targets, err);

	if (count == 0)
		return !error_failed(err);
	if (carrier->target_count > 0 && count != carrier->target_count)
		return error_set(err, "the primitives of %s have unequally many targets",
		                 source.path);
	if (weights.json && gltf_count(weights, err) != count)
		return error_set(err, "%s must hold a number for each of %zu targets", weights.path,
		                 count);
	carrier->target_count = count;
	for (size_t i = 0; i < gltf_count(targets, err); i++) {
		struct thing *morph = declare_morph(gltf, source, gltf_at(targets, i), err);

		scene_set_target(gltf->scene, morph, KEY_PARENT, mesh, err);
		if (scene_set_real(gltf->scene, morph, KEY_WEIGHT,
		                   gltf_real(gltf_at(weights, i), 0, err), err) &&
		    list_push(&carrier->morphs, morph, err))
			read_target(gltf, gltf_at(targets, i), mesh, morph, err);
	}
	return !error_failed(err);
}

static struct gltf_value
set_of(struct gltf_value attributes, const char *stem, size_t set, struct error *err)
{
	char key[32];

	snprintf(key, sizeof key, "%s_%zu", stem, set);
	return gltf_get(attributes, key, err);
}

/* Reads so many sets of an attribute, and lays each vertex's side by side. */
static bool
read_sets(struct gltf *gltf, struct gltf_value attributes, const char *stem, size_t sets,
          const struct thing *mesh, struct array *all, struct error *err)
{
	const size_t vertex_count = thing_array(mesh, KEY_VERTICES)->count / 3;

	array_create(all, all->type, vertex_count * sets * GLTF_SET_WIDTH, err);
	for (size_t set = 0; set < sets && !error_failed(err); set++) {
		const struct gltf_value index = set_of(attributes, stem, set, err);
		struct array one;

		if (!index.json)
			return error_set(err, "%s is missing", index.path);
		if (!gltf_read_attribute(gltf, index, mesh, all->type, GLTF_SET_WIDTH, &one, err))
			return false;
		for (size_t i = 0; i < vertex_count; i++)
			memcpy(all->indices + (i * sets + set) * GLTF_SET_WIDTH,
			       one.indices + i * GLTF_SET_WIDTH,
			       GLTF_SET_WIDTH * sizeof *one.indices);
		array_free(&one);
	}
	return !error_failed(err);
}

bool
gltf_read_weights(struct gltf *gltf, struct gltf_value skin, struct gltf_value attributes,
                  struct thing *mesh, struct error *err)
{
	const size_t joint_count = gltf_count(gltf_require(skin, "joints", err), err);
	struct array bones = {.type = ARRAY_INDICES}, weights = {.type = ARRAY_REALS};
	size_t sets = 0;

	while (set_of(attributes, "JOINTS", sets, err).json)
		sets++;
	if (sets == 0)
		return !error_failed(err);
	if (read_sets(gltf, attributes, "JOINTS", sets, mesh, &bones, err))
		read_sets(gltf, attributes, "WEIGHTS", sets, mesh, &weights, err);
	for (size_t i = 0; i < bones.count && !error_failed(err); i++)
		if (weights.reals[i] == 0)
			bones.indices[i] = 0;
		else if (bones.indices[i] >= joint_count)
			error_set(err, "%s names joint %u, but %s has only %zu, counted from 0",
			          attributes.path, bones.indices[i], skin.path, joint_count);
	scene_set_array(gltf->scene, mesh, KEY_BONES, &bones, err);
	return scene_set_array(gltf->scene, mesh, KEY_WEIGHTS, &weights, err);
}

/* Without matrices, the joints are bound at the origin. */
static bool
read_bind(struct gltf *gltf, struct gltf_value skin, size_t count, struct array *bind,
          struct error *err)
{
	const struct gltf_value index = gltf_get(skin, "inverseBindMatrices", err);
	struct array matrices = {0};

	if (index.json && gltf_read_accessor(gltf, index, ARRAY_REALS, 16, &matrices, err) &&
	    matrices.count < 16 * count)
		error_set(err, "%s has %zu matrices, but there are %zu joints", index.path,
		          matrices.count / 16, count);
	if (!error_failed(err) && array_create(bind, ARRAY_REALS, 12 * count, err))
		for (size_t i = 0; i < bind->count; i++)
			bind->reals[i] = matrices.reals ? matrices.reals[i / 3 * 4 + i % 3]
			                                : (float)(i % 12 % 4 == 0);
	array_free(&matrices);
	return !error_failed(err);
}

bool
gltf_read_skin(struct gltf *gltf, struct gltf_value skin, const struct thing *parent,
               struct error *err)
{
	const struct gltf_value indices = gltf_require(skin, "joints", err);
	const size_t count = gltf_count(indices, err);
	struct array bind = {0};

	if (count == 0)
		return error_set(err, "%s is empty", indices.path);
	const struct thing **joints = memory_new(count, sizeof *joints, err);
	for (size_t i = 0; joints && i < count; i++)
		joints[i] = gltf->nodes.items[gltf_size(gltf_at(indices, i), 0, err)].thing;
	struct thing *thing = gltf_declare(gltf, KIND_SKIN, skin, err);
	scene_set_target(gltf->scene, thing, KEY_PARENT, parent, err);
	scene_set_targets(gltf->scene, thing, KEY_JOINTS, joints, count, err);
	free(joints);
	return read_bind(gltf, skin, count, &bind, err) &&
	       scene_set_array(gltf->scene, thing, KEY_BIND, &bind, err);
}
