#include "formats/import.h"

#include "formats/bvh.h"
#include "formats/gltf.h"
#include "formats/markers.h"
#include "formats/npy.h"
#include "scene/settle.h"

void
import_list_clip(const struct import_params *params, size_t index, const char *name, double seconds)
{
	if (params->listing)
		buffer_print(params->listing, "clip\t%zu\t%s\t%g s\n", index, name, seconds);
}

static bool
read_model(struct scene *scene, struct input *input, enum model_format format,
           const struct import_params *params, struct error *err)
{
	switch (format) {
	case MODEL_GLTF:
		return gltf_read(scene, input, params, err);
	case MODEL_NPY:
		return npy_read(scene, input, params, err);
	case MODEL_CSV:
		return markers_read(scene, input, params, err);
	default:
		return bvh_read(scene, input, params->plain, err);
	}
}

bool
import_model(struct input *input, enum model_format format, const struct import_params *params,
             struct scene_writer *writer, struct error *err)
{
	struct scene scene;

	scene_init(&scene);
	if (read_model(&scene, input, format, params, err) && scene_settle(&scene, err) &&
	    scene_write(writer, &scene, err))
		scene_write(writer, &scene, err); /* as its only frame */
	scene_free(&scene);
	return !error_failed(err);
}
