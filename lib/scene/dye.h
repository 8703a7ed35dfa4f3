/* What one point of a cloud does to the material that it is drawn in. */
#pragma once

struct dye {
	float color[3], opacity; /* factors on the material's */
	float glow;              /* it gives off its colour times this */
};
