/* Cameras and lights, each under the node of its name. */
#include "base/number.h"
#include "formats/assimp_parts.h"
#include "scene/pose.h"
#include "scene/settle.h"

/* NULL if its node is not in the scene. */
static struct thing *
declare_on(struct assimp *model, enum kind kind, const struct aiString *name, struct error *err)
{
	const struct assimp_node *node = names_find(&model->by_name, name->data);

	return node ? assimp_declare(model, kind, "", node->thing, err) : NULL;
}

/* An FBX camera looks along its node's x, whatever else assimp says. */
static void
read_camera(struct assimp *model, const struct aiCamera *source, struct error *err)
{
	struct thing *camera = declare_on(model, KIND_CAMERA, &source->mName, err);
	const double aspect = source->mAspect > 0 ? number_widen(source->mAspect) : 0;
	const double fov = 2 * atan(tan(source->mHorizontalFOV / 2.0) / (aspect > 0 ? aspect : 1)) /
	                   radians(1);

	if (camera && model->format == MODEL_FBX)
		scene_set_vector(model->scene, camera, KEY_ROT, vec3(0, -90, 0), err);
	if (camera && value_numbers_legal(schema_key(KIND_CAMERA, KEY_FOV), &fov))
		scene_set_real(model->scene, camera, KEY_FOV, fov, err);
	if (camera && aspect > 0 &&
	    value_numbers_legal(schema_key(KIND_CAMERA, KEY_ASPECT), &aspect))
		scene_set_real(model->scene, camera, KEY_ASPECT, aspect, err);
}

static enum light_type
type_of(const struct aiLight *source)
{
	switch (source->mType) {
	case aiLightSource_DIRECTIONAL:
		return LIGHT_SUN;
	case aiLightSource_SPOT:
		return LIGHT_SPOT;
	case aiLightSource_AMBIENT:
		return LIGHT_SKY;
	default:
		return LIGHT_POINT;
	}
}

static void
read_cone(struct scene *scene, const struct aiLight *source, struct thing *light, struct error *err)
{
	const double outer = fmaxf(source->mAngleOuterCone, source->mAngleInnerCone);

	if (!(outer > 0))
		return;
	scene_set_real(scene, light, KEY_CONE, fmin(in_degrees(outer), 180), err);
	scene_set_real(scene, light, KEY_BLEND, 1 - fmaxf(source->mAngleInnerCone, 0) / outer, err);
}

/* Programs share no unit of brightness, so a lamp shows its colour at the origin. */
static void
read_light(struct assimp *model, const struct aiLight *source, struct error *err)
{
	const enum light_type type = type_of(source);
	const struct aiColor3D given =
		type == LIGHT_SKY ? source->mColorAmbient : source->mColorDiffuse;
	const struct vec3 color = vec3(fmax(given.r, 0), fmax(given.g, 0), fmax(given.b, 0));
	const double peak = vec3_greatest(color);
	struct thing *light = peak > 0 ? declare_on(model, KIND_LIGHT, &source->mName, err) : NULL;
	struct scene *scene = model->scene;

	if (!light)
		return;
	scene_set_real(scene, light, KEY_TYPE, type, err);
	scene_set_vector(scene, light, KEY_COLOR, vec3_scale(color, 1 / fmax(peak, 1)), err);
	if (type == LIGHT_SUN || type == LIGHT_SPOT)
		scene_set_vector(scene, light, KEY_DIR,
		                 vec3_unit(assimp_vector(source->mDirection), vec3(0, 0, -1)), err);
	if (type == LIGHT_SPOT)
		read_cone(scene, source, light, err);
}

static bool
set_powers(struct scene *scene, struct error *err)
{
	scene_pose(scene);
	for (size_t i = 0; i < scene->nodes.count; i++) {
		struct thing *node = scene->nodes.items[i];
		const double metres = vec3_length(node->pose.world.origin) / scene_metre(scene);

		if (node->kind == KIND_LIGHT && metres > 0 &&
		    (thing_light_type(node) == LIGHT_POINT || thing_light_type(node) == LIGHT_SPOT))
			scene_set_real(scene, node, KEY_POWER,
			               fmin(metres * metres, SCHEMA_LARGEST), err);
	}
	return !error_failed(err);
}

bool
assimp_read_optics(struct assimp *model, struct error *err)
{
	for (size_t i = 0; i < model->source->mNumCameras; i++)
		read_camera(model, model->source->mCameras[i], err);
	for (size_t i = 0; i < model->source->mNumLights; i++)
		read_light(model, model->source->mLights[i], err);
	return !error_failed(err) && scene_settle(model->scene, err) &&
	       set_powers(model->scene, err);
}
