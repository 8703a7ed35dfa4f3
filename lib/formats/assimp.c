#include <assimp/cimport.h>
#include <assimp/config.h>
#include <limits.h>
#include <string.h>

#include "base/number.h"
#include "formats/assimp_parts.h"
#include "formats/guard.h"
#include "math/bounds.h"
#include "scene/settle.h"

/* Many times what a sound file takes. FBX and zipped COLLADA unpack to far more than their size. */
enum { BASE_SECONDS = 20, SECONDS_PER_MIB = 3, BASE_MIB = 2048, BYTES_PER_BYTE = 200 };

/* An STL has no unit. One that is longer than this is taken to be in millimetres. */
enum { LONGEST_IN_METRES = 10 };

/* assimp's messages name its stand-in for the file, and may run over several lines. */
static bool
refuse(const struct assimp *model, struct error *err)
{
	static const char stand_in[] = "$$$___magic___$$$";
	const char *message = aiGetErrorString(), *found = strstr(message, stand_in);
	const int length = (int)strcspn(message, "\r\n");

	if (strstr(message, "bad_alloc"))
		return error_at(err, model->where,
		                "the importer ran out of memory; is the file damaged?");
	if (found && found < message + length)
		return error_at(err, model->where, "%.*smodel%.*s", (int)(found - message), message,
		                (int)strcspn(found + strlen(stand_in), "\r\n"),
		                found + strlen(stand_in));
	return error_at(err, model->where, "%.*s", length, length ? message : "it cannot be read");
}

static bool
load(struct assimp *model, bool by_names, struct error *err)
{
	const struct mended *mended = model->mended;
	struct aiPropertyStore *properties = aiCreatePropertyStore();

	aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
	aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
	aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, 0);
	aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES,
	                           by_names);
	aiReleaseImport(model->source);
	model->source = aiImportFileFromMemoryWithProperties(
		mended->bytes.bytes, (unsigned)mended->bytes.length, 0, mended->hint, properties);
	aiReleasePropertyStore(properties);
	if (!model->source || !model->source->mRootNode)
		return refuse(model, err);
	return assimp_list_nodes(model, err);
}

/* assimp refers to nodes by name, so where COLLADA's names repeat, its ids must do. */
static bool
load_with_sound_names(struct assimp *model, struct error *err)
{
	if (!load(model, true, err))
		return false;
	const struct aiScene *source = model->source;
	bool has_references = source->mNumAnimations + source->mNumCameras + source->mNumLights > 0;

	for (size_t i = 0; i < source->mNumMeshes; i++)
		has_references |= source->mMeshes[i]->mNumBones > 0;
	return model->format != MODEL_COLLADA || !has_references ||
	       model->by_name.count == model->nodes.count || load(model, false, err);
}

static double
setting(const struct aiMetadata *settings, const char *key, double fallback)
{
	for (size_t i = 0; settings && i < settings->mNumProperties; i++) {
		const struct aiMetadataEntry entry = settings->mValues[i];

		if (strcmp(settings->mKeys[i].data, key) != 0)
			continue;
		if (entry.mType == AI_INT32)
			return *(const int32_t *)entry.mData;
		if (entry.mType == AI_FLOAT)
			return number_widen(*(const float *)entry.mData);
		if (entry.mType == AI_DOUBLE)
			return *(const double *)entry.mData;
	}
	return fallback;
}

static double
longest_side(const struct aiScene *source)
{
	struct bounds box = BOUNDS_EMPTY;

	for (size_t i = 0; i < source->mNumMeshes; i++)
		for (size_t j = 0; j < source->mMeshes[i]->mNumVertices; j++)
			box = bounds_add(box, assimp_vector(source->mMeshes[i]->mVertices[j]));
	return vec3_greatest(bounds_size(box));
}

struct world {
	double unit;
	struct vec3 up;
};

/* assimp converts COLLADA to metres with y up at its root, which is how they can be told. */
static struct world
find_world(const struct assimp *model)
{
	const struct aiMetadata *settings = model->source->mMetaData;
	const struct affine root = assimp_affine(&model->source->mRootNode->mTransformation);

	switch (model->format) {
	case MODEL_FBX:
		return (struct world){
			setting(settings, "UnitScaleFactor", 1) / 100,
			vec3_scale(vec3_axis((int)clamp(setting(settings, "UpAxis", 1), 0, 2)),
		                   setting(settings, "UpAxisSign", 1))};
	case MODEL_COLLADA:
		return (struct world){number_widen((float)vec3_length(root.x)),
		                      vec3(root.x.y, root.y.y, root.z.y)};
	case MODEL_STL:
		return (struct world){longest_side(model->source) > LONGEST_IN_METRES ? 0.001 : 1,
		                      vec3_axis(2)};
	default:
		return (struct world){1, vec3_axis(1)};
	}
}

/* An up axis that `world` cannot state is turned to y by the root. */
static bool
state_world(struct assimp *model, struct error *err)
{
	const struct world world = find_world(model);
	const struct vec3 y = vec3_axis(1), up = vec3_unit(world.up, y);
	struct scene *scene = model->scene;

	model->root = AFFINE_IDENTITY;
	if (up.y < 0.5 && up.z < 0.5) {
		const struct quat turn = quat_about(vec3_unit(vec3_cross(up, y), vec3_axis(0)),
		                                    up.y < -0.5 ? 180 : 90);

		model->root = affine_compose(vec3(0, 0, 0), turn, vec3(1, 1, 1));
	}
	if (!value_numbers_legal(schema_key(KIND_WORLD, KEY_UNIT), &world.unit))
		return error_at(err, model->where, "its unit cannot be %g m", world.unit);
	scene_set_real(scene, &scene->world, KEY_UNIT, world.unit, err);
	return scene_set_real(scene, &scene->world, KEY_UP, up.z > 0.5 ? UP_Z : UP_Y, err);
}

/* This is all that its process does, so nothing is freed. */
static bool
convert(struct scene *scene, const void *context, struct error *err)
{
	struct assimp model = *(const struct assimp *)context;

	model.scene = scene;
	if (!load_with_sound_names(&model, err) || !state_world(&model, err) ||
	    !assimp_read_materials(&model, err) || !assimp_read_nodes(&model, err) ||
	    !assimp_read_optics(&model, err) || !scene_settle(scene, err) ||
	    !assimp_read_animation(&model, err))
		return false;
	if (model.source->mNumMeshes > 0 && model.triangle_count == 0)
		error_warn(err, model.where,
		           "it has no faces, only points or lines, which are not drawn");
	return scene->things.count > 0 || error_at(err, model.where, "its scene is empty");
}

bool
assimp_read(struct scene *scene, struct input *input, enum model_format format,
            const struct import_params *params, struct error *err)
{
	struct mended mended;
	const struct assimp model = {
		.mended = &mended, .format = format, .params = params, .where.file = input->name};

	if (mend_model(&mended, input, format, params, err)) {
		const size_t size = mended.bytes.length;
		const struct guard guard = {input->name, params,
		                            BASE_SECONDS + SECONDS_PER_MIB * (long)(size >> 20),
		                            ((size_t)BASE_MIB << 20) + BYTES_PER_BYTE * size};

		if (size > INT_MAX)
			error_at(err, model.where, "is over 2048 MiB, which is the limit");
		else
			guard_run(&guard, convert, &model, scene, err);
	}
	mended_free(&mended);
	return !error_failed(err);
}
