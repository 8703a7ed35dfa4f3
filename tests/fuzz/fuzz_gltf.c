/* glTF, as text and as GLB, with its buffers and images. */
#include "target.h"

void
target_run(uint8_t *bytes, size_t count, struct error *err)
{
	target_import(bytes, count, MODEL_GLTF, NULL, err);
}
