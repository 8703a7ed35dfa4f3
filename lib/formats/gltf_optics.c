/* The cameras and punctual lights of a glTF file. Like ours, they face down their own -z. */
#include "formats/gltf_parts.h"
#include "geom/camera.h"

/* In the order of enum light_type. */
static const char *const light_types[] = {"directional", "point", "spot", NULL};

static struct thing *
declare_on(struct gltf *gltf, struct gltf_value node, enum kind kind, struct gltf_value object,
           struct error *err)
{
	struct thing *thing = gltf_declare(gltf, kind, object, err);

	scene_set_target(gltf->scene, thing, KEY_PARENT, gltf->nodes.items[node.index].thing, err);
	return thing;
}

static void
read_perspective(struct gltf *gltf, struct gltf_value lens, struct thing *camera, struct error *err)
{
	const struct gltf_value aspect = gltf_get(lens, "aspectRatio", err);

	gltf_set_real(gltf, camera, KEY_FOV,
	              in_degrees(gltf_real(gltf_require(lens, "yfov", err), 0, err)), err);
	if (aspect.json)
		gltf_set_real(gltf, camera, KEY_ASPECT, gltf_real(aspect, 0, err), err);
}

/* The magnifications are half the view's sides. */
static void
read_orthographic(struct gltf *gltf, struct gltf_value lens, struct thing *camera,
                  struct error *err)
{
	const double width = 2 * fabs(gltf_real(gltf_require(lens, "xmag", err), 1, err)),
		     height = 2 * fabs(gltf_real(gltf_require(lens, "ymag", err), 1, err));

	scene_set_real(gltf->scene, camera, KEY_PROJECTION, PROJECTION_ORTHOGRAPHIC, err);
	if (height > 0) {
		gltf_set_real(gltf, camera, KEY_HEIGHT, height, err);
		gltf_set_real(gltf, camera, KEY_ASPECT, width / height, err);
	}
}

bool
gltf_read_camera(struct gltf *gltf, struct gltf_value node, struct error *err)
{
	const struct gltf_value source = gltf_link(gltf, node, "camera", "cameras", err);
	const struct gltf_value lens = gltf_get(source, "perspective", err),
				flat = gltf_get(source, "orthographic", err);

	if (lens.json)
		read_perspective(gltf, lens, declare_on(gltf, node, KIND_CAMERA, source, err), err);
	else if (flat.json)
		read_orthographic(gltf, flat, declare_on(gltf, node, KIND_CAMERA, source, err),
		                  err);
	else if (source.json)
		error_warn(err, gltf->where, "%s has no projection, and is left out", source.path);
	return !error_failed(err);
}

static void
read_cone(struct gltf *gltf, struct gltf_value spot, struct thing *light, struct error *err)
{
	const double inner = gltf_real(gltf_get(spot, "innerConeAngle", err), 0, err),
		     outer = gltf_real(gltf_get(spot, "outerConeAngle", err), M_PI / 4, err);

	gltf_set_real(gltf, light, KEY_CONE, in_degrees(2 * outer), err);
	gltf_set_real(gltf, light, KEY_BLEND, outer > 0 ? 1 - inner / outer : 0, err);
}

/* A white matte surface under one lux, or one candela at a metre, shows 1/pi. */
bool
gltf_read_light(struct gltf *gltf, struct gltf_value node, struct error *err)
{
	const struct gltf_value index =
		gltf_get(gltf_extension(node, GLTF_LIGHTS, err), "light", err);
	const struct gltf_value source = gltf_follow(
		index, gltf_get(gltf_extension(gltf->root, GLTF_LIGHTS, err), "lights", err), err);
	double color[3] = {1, 1, 1};

	if (!source.json)
		return !error_failed(err);
	struct thing *light = declare_on(gltf, node, KIND_LIGHT, source, err);
	const int type = gltf_word(gltf_require(source, "type", err), light_types, err);

	scene_set_real(gltf->scene, light, KEY_TYPE, type, err);
	scene_set_quat(gltf->scene, light, QUAT_IDENTITY, err);
	gltf_reals(gltf_get(source, "color", err), color, 3, err);
	gltf_set_color(gltf, light, KEY_COLOR, vec3_load(color), err);
	gltf_set_real(gltf, light, KEY_POWER,
	              gltf_real(gltf_get(source, "intensity", err), 1, err) / M_PI, err);
	if (type == LIGHT_SPOT)
		read_cone(gltf, gltf_get(source, "spot", err), light, err);
	return !error_failed(err);
}
