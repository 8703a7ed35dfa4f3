/* Pictures as markers. */
#pragma once

#include "image/convert.h"
#include "pinscreen/relief.h"
#include "plane/resample.h"

struct stamp {
	struct converter converter;
	struct plane channels[4];
	struct resizer resizer;
	int width, height; /* of the frames that it is for */
	struct relief relief;
};

/* Sets how far each pin is pressed, by a frame that is stretched to the lattice. */
SIMD_DECLARE(bool, stamp_press,
             (struct stamp * stamp, struct plane *markers, const struct image *frame,
              const struct lattice *lattice, const struct pin_params *params, double seconds,
              struct error *err));

static inline void
stamp_free(struct stamp *stamp)
{
	converter_free(&stamp->converter);
	planes_free(stamp->channels, 4);
	resizer_free(&stamp->resizer);
}
