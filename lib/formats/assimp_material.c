/* Materials, and their pictures. */
#include <string.h>

#include "base/number.h"
#include "base/words.h"
#include "formats/assimp_parts.h"
#include "formats/written.h"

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

static void
read_picture(const struct aiMaterial *source, enum aiTextureType type,
             struct finish_picture *picture, struct error *err)
{
	enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap};
	struct aiUVTransform map;
	struct aiString path;

	if (aiGetMaterialTexture(source, type, 0, &path, NULL, NULL, NULL, NULL, modes, NULL) !=
	            aiReturn_SUCCESS ||
	    path.length == 0)
		return;
	picture->path = memory_copy_text(path.data, err);
	picture->wrap = modes[0] == aiTextureMapMode_Mirror  ? WRAP_MIRROR
	                : modes[0] == aiTextureMapMode_Clamp ? WRAP_CLAMP
	                                                     : WRAP_REPEAT;
	if (aiGetMaterialUVTransform(source, AI_MATKEY_UVTRANSFORM(type, 0), &map) ==
	    aiReturn_SUCCESS) {
		memcpy(picture->scale, (const double[]){map.mScaling.x, map.mScaling.y},
		       sizeof picture->scale);
		memcpy(picture->offset, (const double[]){map.mTranslation.x, map.mTranslation.y},
		       sizeof picture->offset);
	}
}

/* In these formats a picture takes the place of the number. */
static void
read_pictures(const struct aiMaterial *source, struct finish *finish, struct location where,
              struct error *err)
{
	static const enum aiTextureType types[MAP_COUNT][2] = {
		[MAP_COLOR] = {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE},
		[MAP_EMIT] = {aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE},
		[MAP_ROUGHNESS] = {aiTextureType_DIFFUSE_ROUGHNESS},
		[MAP_METALLIC] = {aiTextureType_METALNESS},
		[MAP_OPACITY] = {aiTextureType_OPACITY},
		[MAP_NORMAL] = {aiTextureType_NORMAL_CAMERA, aiTextureType_NORMALS},
		[MAP_BUMP] = {aiTextureType_HEIGHT},
	};

	for (enum finish_map map = 0; map < MAP_COUNT; map++) {
		finish->maps[map].where = where;
		for (int i = 0;
		     i < 2 && types[map][i] != aiTextureType_NONE && !finish->maps[map].path; i++)
			read_picture(source, types[map][i], &finish->maps[map], err);
	}
	if (finish->maps[MAP_COLOR].path)
		finish->color = vec3(1, 1, 1);
	if (finish->maps[MAP_EMIT].path)
		finish->emit = vec3(1, 1, 1);
	if (finish->maps[MAP_ROUGHNESS].path)
		finish->roughness = 1;
	if (finish->maps[MAP_METALLIC].path)
		finish->metallic = 1;
}

static void
read_finish(const struct aiMaterial *source, struct finish *finish)
{
	const struct vec3 shine = get_color(source, AI_MATKEY_COLOR_SPECULAR, vec3(0, 0, 0));
	const double opacity = get_real(source, AI_MATKEY_OPACITY, 1);
	int shading = aiShadingMode_Phong;

	aiGetMaterialIntegerArray(source, AI_MATKEY_SHADING_MODEL, &shading, NULL);
	finish->color = get_color(source, AI_MATKEY_BASE_COLOR,
	                          get_color(source, AI_MATKEY_COLOR_DIFFUSE, finish->color));
	finish->emit = get_color(source, AI_MATKEY_COLOR_EMISSIVE, finish->emit);
	finish->specular = shading == aiShadingMode_Gouraud ? 0 : vec3_greatest(shine);
	finish->roughness = get_real(source, AI_MATKEY_ROUGHNESS_FACTOR,
	                             finish_roughness(get_real(source, AI_MATKEY_SHININESS, 30)));
	finish->metallic = get_real(source, AI_MATKEY_METALLIC_FACTOR, 0);

	/* Exporters differ over which end is clear, and nobody models the invisible. */
	finish->opacity = opacity > 0 ? opacity : 1;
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
		read_finish(source, &material->finish);
		read_pictures(source, &material->finish, model->where, err);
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
		if (!namesake &&
		    words_equal(written_base(texture->mFilename.data), written_base(path)))
			namesake = texture;
	}
	return namesake;
}

static struct thing *
find_texture(struct assimp *model, const struct finish *finish, enum finish_map map,
             struct error *err)
{
	const struct aiTexture *inside = find_embedded(model->source, finish->maps[map].path);

	for (size_t i = 0; i < model->source->mNumMaterials; i++)
		for (enum finish_map used = 0; used < MAP_COUNT; used++) {
			const struct assimp_material *other = &model->materials[i];

			if (other->textures[used] &&
			    finish_maps_match(finish, map, &other->finish, used))
				return other->textures[used];
		}
	return finish_add_texture(finish, map, inside ? inside->pcData : NULL,
	                          inside ? inside->mWidth : 0, model->scene, err);
}

/* What a lost map would have confined to a few places must not spread over the whole surface. */
static bool
declare_material(struct assimp *model, struct assimp_material *material, struct error *err)
{
	struct finish finish = material->finish;

	material->thing = assimp_declare(model, KIND_MATERIAL, finish.name, NULL, err);
	for (enum finish_map map = 0; map < MAP_COUNT && !error_failed(err); map++)
		if (finish.maps[map].path)
			material->textures[map] = find_texture(model, &finish, map, err);
	if (finish.maps[MAP_EMIT].path && !material->textures[MAP_EMIT])
		finish.emit = vec3(0, 0, 0);
	if (finish.maps[MAP_METALLIC].path && !material->textures[MAP_METALLIC])
		finish.metallic = 0;
	return finish_store(&finish, model->scene, material->thing, err) &&
	       finish_store_textures(material->textures, model->scene, material->thing, err);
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
