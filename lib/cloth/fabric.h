/* What a cloth or a rope is made of, in SI units: its keys, or else those of its preset. */
#pragma once

#include "scene/thing.h"

/* Where two units are given, the second is a rope's. */
struct stuff {
	double density;        /* kg/m^2; kg/m */
	double stretch, shear; /* N/m; N */
	double bend;           /* N m; N m^2 */
	double limit;          /* the share by which a thread may grow */
	double skew;           /* the sine of the angle by which threads may shear */
	double damping;
	double thickness, friction;
	double drag, lift, flutter;
	bool meets_itself;
};

/* `scale` is the metres in a length of its own space. */
struct stuff stuff_read(const struct thing *thing, double scale);
