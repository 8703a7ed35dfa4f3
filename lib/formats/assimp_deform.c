/* Skins and morphs. */
#include "formats/assimp_parts.h"

struct influence {
	uint32_t bone;
	float weight;
};

static bool
counts(const struct aiMesh *source, struct aiVertexWeight weight)
{
	return weight.mVertexId < source->mNumVertices && weight.mWeight > 0;
}

static bool
fits(const struct aiMesh *source, const struct aiAnimMesh *target)
{
	return target->mVertices && target->mNumVertices == source->mNumVertices;
}

uint32_t *
assimp_deformer_marks(const struct aiMesh *source, struct error *err)
{
	uint32_t *marks = memory_new(source->mNumVertices, sizeof *marks, err);

	for (uint32_t i = 0; marks && i < source->mNumBones; i++)
		for (size_t j = 0; j < source->mBones[i]->mNumWeights; j++) {
			const struct aiVertexWeight weight = source->mBones[i]->mWeights[j];
			const struct influence influence = {i, weight.mWeight};

			if (counts(source, weight))
				marks[weight.mVertexId] = weld_hash(marks[weight.mVertexId],
				                                    &influence, sizeof influence);
		}
	for (size_t i = 0; marks && i < source->mNumAnimMeshes; i++)
		for (size_t j = 0; fits(source, source->mAnimMeshes[i]) && j < source->mNumVertices;
		     j++)
			marks[j] = weld_hash(marks[j], &source->mAnimMeshes[i]->mVertices[j],
			                     sizeof(struct aiVector3D));
	return marks;
}

/* Counts the influences on each of assimp's vertices, and lists them if there is a table. */
static size_t
gather(const struct aiMesh *source, struct influence *table, size_t width, struct error *err)
{
	size_t *used = memory_new(source->mNumVertices, sizeof *used, err), most = 1;

	for (uint32_t i = 0; used && i < source->mNumBones; i++)
		for (size_t j = 0; j < source->mBones[i]->mNumWeights; j++) {
			const struct aiVertexWeight weight = source->mBones[i]->mWeights[j];

			if (!counts(source, weight))
				continue;
			const size_t place = used[weight.mVertexId]++;
			if (table)
				table[weight.mVertexId * width + place] =
					(struct influence){i, weight.mWeight};
			most = place < most ? most : place + 1;
		}
	free(used);
	return most;
}

/* Weights need not sum to 1, here or in the scene. */
static bool
read_weights(struct assimp *model, const struct aiMesh *source, const struct weld *weld,
             struct thing *mesh, struct error *err)
{
	const size_t width = gather(source, NULL, 0, err), count = weld->vertices.count * width;
	struct influence *table = memory_new(source->mNumVertices * width, sizeof *table, err);
	struct array bones = {0}, weights = {0};

	if (table && array_create(&bones, ARRAY_INDICES, count, err) &&
	    array_create(&weights, ARRAY_REALS, count, err)) {
		gather(source, table, width, err);
		for (size_t i = 0; i < count; i++) {
			const struct influence influence =
				table[weld->vertices.items[i / width].source * width + i % width];

			bones.indices[i] = influence.bone;
			weights.reals[i] = influence.weight;
		}
	}
	free(table);
	scene_set_array(model->scene, mesh, KEY_BONES, &bones, err);
	return scene_set_array(model->scene, mesh, KEY_WEIGHTS, &weights, err);
}

static bool
read_skin(struct assimp *model, const struct aiMesh *source, const struct thing *mesh,
          struct error *err)
{
	const struct thing **joints = memory_new(source->mNumBones, sizeof *joints, err);
	struct thing *skin = assimp_declare(model, KIND_SKIN, "", mesh, err);
	struct array bind = {0};

	array_create(&bind, ARRAY_REALS, 12 * (size_t)source->mNumBones, err);
	for (size_t i = 0; i < source->mNumBones && !error_failed(err); i++) {
		const struct aiBone *bone = source->mBones[i];
		const struct assimp_node *node = names_find(&model->by_name, bone->mName.data);
		const struct affine map = assimp_affine(&bone->mOffsetMatrix);

		if (node)
			joints[i] = node->thing;
		else
			error_set(err, "its skin needs the joint \"%.60s\", which is not there",
			          bone->mName.data);
		affine_store_floats(bind.reals + 12 * i, &map);
	}
	scene_set_targets(model->scene, skin, KEY_JOINTS, joints, source->mNumBones, err);
	free(joints);
	return scene_set_array(model->scene, skin, KEY_BIND, &bind, err);
}

static bool
store_offsets(struct scene *scene, struct thing *morph, enum key key, const struct weld *weld,
              const struct aiVector3D *target, const struct aiVector3D *base, struct error *err)
{
	struct array offsets;

	if (array_create(&offsets, ARRAY_REALS, 3 * weld->vertices.count, err))
		for (size_t i = 0; i < weld->vertices.count; i++) {
			const uint32_t at = weld->vertices.items[i].source;

			vec3_store_floats(offsets.reals + 3 * i, vec3_sub(assimp_vector(target[at]),
			                                                  assimp_vector(base[at])));
		}
	return scene_set_array(scene, morph, key, &offsets, err);
}

static bool
read_morph(struct assimp *model, const struct aiMesh *source, const struct aiAnimMesh *target,
           const struct weld *weld, const struct thing *mesh, struct error *err)
{
	struct thing *morph = assimp_declare(model, KIND_MORPH, target->mName.data, mesh, err);

	if (!fits(source, target))
		return error_set(err, "its morph \"%.60s\" has other vertices than it has",
		                 target->mName.data);
	store_offsets(model->scene, morph, KEY_OFFSETS, weld, target->mVertices, source->mVertices,
	              err);
	if (target->mNormals && source->mNormals && weld->has_normals)
		store_offsets(model->scene, morph, KEY_NORMALS, weld, target->mNormals,
		              source->mNormals, err);
	return !error_failed(err);
}

bool
assimp_read_deformers(struct assimp *model, const struct aiMesh *source, const struct weld *weld,
                      struct thing *mesh, struct error *err)
{
	for (size_t i = 0; i < source->mNumAnimMeshes; i++)
		if (!read_morph(model, source, source->mAnimMeshes[i], weld, mesh, err))
			return false;
	return source->mNumBones == 0 || (read_weights(model, source, weld, mesh, err) &&
	                                  read_skin(model, source, mesh, err));
}
