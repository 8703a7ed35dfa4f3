#include "formats/gltf.h"

bool
gltf_read(struct scene *scene, struct input *input, const struct import_params *params,
          struct error *err)
{
	(void)scene;
	(void)params;
	return error_set(err, "%s: glTF cannot be read", input->name);
}
