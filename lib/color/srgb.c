#include "color/srgb.h"

#include <math.h>

double
srgb_decode(double stored)
{
	const double size = fabs(stored);

	return copysign(size <= 0.04045 ? size / 12.92 : pow((size + 0.055) / 1.055, 2.4), stored);
}

double
srgb_encode(double linear)
{
	const double size = fabs(linear);

	return copysign(size <= 0.0031308 ? size * 12.92 : 1.055 * pow(size, 1 / 2.4) - 0.055,
	                linear);
}
