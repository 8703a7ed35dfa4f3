/* The Exif block of a photograph. */
#include <math.h>

#include "image/exif.h"
#include "target.h"

void
target_run(uint8_t *bytes, size_t count, struct error *err)
{
	const double focal = exif_focal(bytes, count);

	(void)err;
	exif_orientation(bytes, count);
	target_require(isfinite(focal) && focal >= 0, "a focal length is a length", "");
}
