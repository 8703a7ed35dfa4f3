#include "stage/set.h"

#include "shot/lighting.h"

static const double sun_azimuth = 50; /* degrees from the camera */

/* The nearest of 1, 2 or 5 times a power of ten. */
static double
round_number(double x)
{
	const double power = pow(10, floor(log10(x))), digit = x / power;

	return power * (digit < sqrt(2) ? 1 : digit < sqrt(10) ? 2 : digit < sqrt(50) ? 5 : 10);
}

bool
set_add_floor(struct scene *scene, const struct ground *ground, double size, double breadth,
              struct error *err)
{
	const double metre = scene_metre(scene);
	const struct vec3 up = scene_up(scene), normal = vec3_unit(vec3_sub(up, ground->slope), up);
	const struct vec3 x = vec3_across(normal, vec3_axis(0));
	struct thing *tiles = scene_declare_unique(scene, KIND_MATERIAL, "stage/tiles", err);
	struct thing *plane = scene_declare_unique(scene, KIND_PLANE, "stage/floor", err);

	scene_set_vector(scene, tiles, KEY_COLOR, vec3(0.52, 0.52, 0.52), err);
	scene_set_vector(scene, tiles, KEY_CHECKER_COLOR, vec3(0.42, 0.42, 0.43), err);
	scene_set_real(scene, tiles, KEY_CHECKER, round_number(0.28 * size / metre) * metre, err);
	scene_set_real(scene, tiles, KEY_SPECULAR, 0, err);
	scene_set_vector(scene, plane, KEY_POS, vec3_scale(up, ground->height), err);
	if (normal.y != 1)
		scene_set_quat(scene, plane, quat_from_axes(x, normal, vec3_cross(x, normal)), err);
	scene_set_target(scene, plane, KEY_MATERIAL, tiles, err);
	return scene_set_real(scene, plane, KEY_FADE, fmin(14 * breadth, SCHEMA_LARGEST), err);
}

struct thing *
set_add_lights(struct scene *scene, double size, struct error *err)
{
	const struct vec3 up = scene_up(scene);
	const struct studio studio = lighting_studio(framing_front(up), up, sun_azimuth);
	struct thing *sky = scene_declare_unique(scene, KIND_LIGHT, "stage/sky", err);
	struct thing *sun = scene_declare_unique(scene, KIND_LIGHT, "stage/sun", err);

	scene_set_real(scene, sky, KEY_TYPE, LIGHT_SKY, err);
	scene_set_vector(scene, sky, KEY_COLOR, studio.zenith, err);
	scene_set_vector(scene, sky, KEY_HORIZON, studio.horizon, err);
	scene_set_vector(scene, sky, KEY_GROUND, studio.ground, err);
	scene_set_real(scene, sky, KEY_REACH, 0.4 * size, err);
	scene_set_real(scene, sun, KEY_TYPE, LIGHT_SUN, err);
	scene_set_vector(scene, sun, KEY_COLOR, studio.sun, err);
	return scene_set_real(scene, sun, KEY_SOFTNESS, studio.softness, err) ? sun : NULL;
}

bool
set_turn_sun(struct scene *scene, struct thing *sun, struct vec3 back, struct error *err)
{
	const struct studio studio = lighting_studio(back, scene_up(scene), sun_azimuth);

	return scene_set_vector(scene, sun, KEY_DIR, studio.sun_direction, err);
}

struct thing *
set_add_camera(struct scene *scene, double fov, double aspect, struct error *err)
{
	struct thing *camera = scene_declare_unique(scene, KIND_CAMERA, "stage/camera", err);

	scene_set_real(scene, camera, KEY_FOV, ceil(10 * fov - 1e-6) / 10, err);
	return scene_set_real(scene, camera, KEY_ASPECT, ceil(100 * aspect) / 100, err) ? camera
	                                                                                : NULL;
}

bool
set_aim_camera(struct scene *scene, struct thing *camera, const struct aim *aim, struct error *err)
{
	scene_set_vector(scene, camera, KEY_POS, aim->position, err);
	return scene_set_vector(scene, camera, KEY_LOOK, aim->target, err);
}
