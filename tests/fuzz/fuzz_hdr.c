/* Radiance pictures. */
#include "target.h"

void
target_run(uint8_t *bytes, size_t count, struct error *err)
{
	target_read_images(bytes, count, err);
}
