#include "scene/camera.h"

bool
scene_add_camera(struct scene *scene, const char *name, const struct camera *camera, double aspect,
                 struct error *err)
{
	struct thing *thing = scene_declare_unique(scene, KIND_CAMERA, name, err);

	scene_set_vector(scene, thing, KEY_POS, camera->position, err);
	scene_set_quat(scene, thing, camera->rotation, err);
	scene_set_real(scene, thing, KEY_FOV, camera->fov, err);
	scene_set_real(scene, thing, KEY_ASPECT, aspect, err);
	if (camera->shift[0] != 0 || camera->shift[1] != 0)
		scene_set_numbers(scene, thing, KEY_SHIFT, camera->shift, err);
	return !error_failed(err);
}
