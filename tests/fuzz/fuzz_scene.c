/* Scene streams, with the files that they include. */
#include "target.h"

void
target_run(uint8_t *bytes, size_t count, struct error *err)
{
	struct input input = target_file(bytes, count);

	target_copy_scene(&input, err);
}
