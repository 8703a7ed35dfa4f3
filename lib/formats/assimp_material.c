/* Materials, and the pictures of their base colours. */
#include <string.h>

#include "base/number.h"
#include "base/path.h"
#include "base/words.h"
#include "formats/assimp_parts.h"

static double
get_real(const struct aiMaterial *source, const char *key, unsigned type, unsigned index,
         double fallback)
{
	ai_real value;

	if (aiGetMaterialFloatArray(source, key, type, index, &value, &(unsigned){1}) !=
	    aiReturn_SUCCESS)
		return fallback;
	return isfinite(value) ? number_widen(value) : fallback;
}

static struct vec3
get_color(const struct aiMaterial *source, const char *key, unsigned type, unsigned index,
          struct vec3 fallback)
{
	struct aiColor4D color;

	if (aiGetMaterialColor(source, key, type, index, &color) != aiReturn_SUCCESS ||
	    !isfinite(color.r + color.g + color.b))
		return fallback;
	return vec3(number_widen(color.r), number_widen(color.g), number_widen(color.b));
}

/* In these formats a picture takes the place of the colour. */
static bool
read_picture(const struct aiMaterial *source, enum aiTextureType type, struct finish *finish,
             struct error *err)
{
	enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap};
	struct aiUVTransform map;
	struct aiString path;

	if (aiGetMaterialTexture(source, type, 0, &path, NULL, NULL, NULL, NULL, modes, NULL) !=
	            aiReturn_SUCCESS ||
	    path.length == 0)
		return false;
	finish->picture = memory_copy_text(path.data, err);
	finish->color = vec3(1, 1, 1);
	finish->wrap = modes[0] == aiTextureMapMode_Mirror  ? WRAP_MIRROR
	               : modes[0] == aiTextureMapMode_Clamp ? WRAP_CLAMP
	                                                    : WRAP_REPEAT;
	if (aiGetMaterialUVTransform(source, AI_MATKEY_UVTRANSFORM(type, 0), &map) ==
	    aiReturn_SUCCESS) {
		memcpy(finish->uv_scale, (const double[]){map.mScaling.x, map.mScaling.y},
		       sizeof finish->uv_scale);
		memcpy(finish->uv_offset, (const double[]){map.mTranslation.x, map.mTranslation.y},
		       sizeof finish->uv_offset);
	}
	return true;
}

static void
read_finish(const struct aiMaterial *source, struct finish *finish, struct error *err)
{
	const struct vec3 shine = get_color(source, AI_MATKEY_COLOR_SPECULAR, vec3(0, 0, 0));
	const double opacity = get_real(source, AI_MATKEY_OPACITY, 1);
	int shading = aiShadingMode_Phong;

	aiGetMaterialIntegerArray(source, AI_MATKEY_SHADING_MODEL, &shading, NULL);
	finish->color = get_color(source, AI_MATKEY_BASE_COLOR,
	                          get_color(source, AI_MATKEY_COLOR_DIFFUSE, finish->color));
	finish->emit = get_color(source, AI_MATKEY_COLOR_EMISSIVE, finish->emit);
	finish->specular =
		shading == aiShadingMode_Gouraud ? 0 : fmax(shine.x, fmax(shine.y, shine.z));
	finish->roughness = get_real(source, AI_MATKEY_ROUGHNESS_FACTOR,
	                             finish_roughness(get_real(source, AI_MATKEY_SHININESS, 30)));
	finish->metallic = get_real(source, AI_MATKEY_METALLIC_FACTOR, 0);

	/* Exporters differ over which end of the scale is clear, and nobody models the invisible.
	 */
	finish->opacity = opacity > 0 ? opacity : 1;
	if (!read_picture(source, aiTextureType_BASE_COLOR, finish, err))
		read_picture(source, aiTextureType_DIFFUSE, finish, err);
}

static void
read_material(const struct assimp *model, const struct aiMaterial *source,
              struct assimp_material *material, struct error *err)
{
	const struct mended *mended = model->mended;
	struct aiString name = {0};
	long place = 0;

	aiGetMaterialString(source, AI_MATKEY_NAME, &name);
	material->finish = finish_plain();
	if (model->format == MODEL_FBX || model->format == MODEL_COLLADA) {
		material->is_given = strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) != 0;
		material->finish.name = memory_copy_text(name.data, err);
		material->finish.where = model->where;
		read_finish(source, &material->finish, err);
	} else if (model->format != MODEL_OBJ || number_parse_integer(name.data, &place)) {
		material->is_given = place >= 0 && (size_t)place < mended->finishes.count;
		if (material->is_given)
			material->finish = mended->finishes.items[place];
	}
}

bool
assimp_read_materials(struct assimp *model, struct error *err)
{
	model->materials = memory_new(model->source->mNumMaterials, sizeof *model->materials, err);
	for (size_t i = 0; i < model->source->mNumMaterials && !error_failed(err); i++)
		read_material(model, model->source->mMaterials[i], &model->materials[i], err);
	return !error_failed(err);
}

static const char *
last_name(const char *path)
{
	const char *backslash = strrchr(path_base(path), '\\');

	return backslash ? backslash + 1 : path_base(path);
}

/* A picture inside the model is named by its number, or by the path that it once had. */
static const struct aiTexture *
find_embedded(const struct aiScene *source, const char *path)
{
	const struct aiTexture *namesake = NULL;
	long number = -1;

	if (*path == '*')
		number_parse_integer(path + 1, &number);
	for (size_t i = 0; i < source->mNumTextures; i++) {
		const struct aiTexture *texture = source->mTextures[i];

		if (texture->mHeight > 0) /* bare texels, which these formats never hold */
			continue;
		if (number == (long)i || strcmp(texture->mFilename.data, path) == 0)
			return texture;
		if (!namesake && words_equal(last_name(texture->mFilename.data), last_name(path)))
			namesake = texture;
	}
	return namesake;
}

static struct thing *
find_texture(struct assimp *model, const struct finish *finish, struct error *err)
{
	const struct aiTexture *inside = find_embedded(model->source, finish->picture);

	for (size_t i = 0; i < model->source->mNumMaterials; i++) {
		const struct assimp_material *other = &model->materials[i];

		if (other->texture && other->finish.wrap == finish->wrap &&
		    other->finish.where.file == finish->where.file &&
		    strcmp(other->finish.picture, finish->picture) == 0)
			return other->texture;
	}
	return finish_add_texture(finish, inside ? inside->pcData : NULL,
	                          inside ? inside->mWidth : 0, model->scene, err);
}

static bool
declare_material(struct assimp *model, struct assimp_material *material, struct error *err)
{
	material->thing = assimp_declare(model, KIND_MATERIAL, material->finish.name, NULL, err);
	if (!finish_store(&material->finish, model->scene, material->thing, err))
		return false;
	if (!material->finish.picture)
		return true;
	material->texture = find_texture(model, &material->finish, err);
	return scene_set_target(model->scene, material->thing, KEY_TEXTURE, material->texture, err);
}

/* The colours of vertices multiply the material's, so without one they need white. */
bool
assimp_dress(struct assimp *model, const struct aiMesh *source, struct thing *mesh,
             struct error *err)
{
	struct assimp_material *material = &model->materials[source->mMaterialIndex];

	if (material->is_given)
		return (material->thing || declare_material(model, material, err)) &&
		       scene_set_target(model->scene, mesh, KEY_MATERIAL, material->thing, err);
	if (!source->mColors[0] && model->mended->colors.count == 0)
		return true;
	if (!model->white) {
		model->white = assimp_declare(model, KIND_MATERIAL, "", NULL, err);
		scene_set_real(model->scene, model->white, KEY_COLOR, 1, err);
	}
	return scene_set_target(model->scene, mesh, KEY_MATERIAL, model->white, err);
}
