/* From how far off things are to how far they press the pins: the nearer, the further. */
#pragma once

#include "pinscreen/params.h"
#include "plane/plane.h"

/* Start zeroed, and again at a cut. */
struct relief {
	float near, far;
	bool is_known;
};

/*
 * Changes a plane of depths, infinite where there is nothing, in place. Unless the params give the
 * range, it follows what is seen, smoothly enough that nothing flickers.
 */
void relief_press(struct relief *relief, const struct plane *depths,
                  const struct pin_params *params, double seconds);
