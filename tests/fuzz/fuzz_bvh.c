/* BVH files. */
#include "target.h"

void
target_run(uint8_t *bytes, size_t count, struct error *err)
{
	target_import(bytes, count, MODEL_BVH, NULL, err);
}
