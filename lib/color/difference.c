#include "color/difference.h"

#include <stddef.h>

const char *const difference_formula_names[] = {"2000", "94", "76", NULL};

static double
difference_94(struct vec3 reference, struct vec3 sample)
{
	const struct vec3 step = vec3_sub(sample, reference);
	const double chroma = hypot(reference.y, reference.z),
		     in_chroma = hypot(sample.y, sample.z) - chroma;
	const double in_hue =
		sqrt(fmax(step.y * step.y + step.z * step.z - in_chroma * in_chroma, 0));

	return vec3_length(
		vec3(step.x, in_chroma / (1 + 0.045 * chroma), in_hue / (1 + 0.015 * chroma)));
}

/* Rises from 0 for greys to 1 for vivid colours. */
static double
vividness(double chroma)
{
	const double cube = chroma * chroma * chroma, seventh = cube * cube * chroma;

	return sqrt(seventh / (seventh + 6103515625.0)); /* 25 to the 7th */
}

struct polar {
	double chroma, hue; /* radians, from 0 to a whole turn */
};

static struct polar
polar_of(struct vec3 lab, double stretch)
{
	const double hue = atan2(lab.z, lab.y * stretch);

	return (struct polar){hypot(lab.y * stretch, lab.z), hue < 0 ? hue + 2 * M_PI : hue};
}

/* CIEDE2000, with the conventions of Sharma, Wu and Dalal (2005) for opposite hues and greys. */
static double
difference_2000(struct vec3 reference, struct vec3 sample)
{
	const double stretch =
		1.5 -
		vividness((hypot(reference.y, reference.z) + hypot(sample.y, sample.z)) / 2) / 2;
	const struct polar a = polar_of(reference, stretch), b = polar_of(sample, stretch);
	const bool wraps = fabs(b.hue - a.hue) > M_PI + 1e-10;
	const double turn = b.hue - a.hue - (wraps ? copysign(2 * M_PI, b.hue - a.hue) : 0);
	const double hue = fmod((a.hue + b.hue) / 2 + (wraps ? M_PI : 0), 2 * M_PI);
	const double chroma = (a.chroma + b.chroma) / 2,
		     off_middle = (reference.x + sample.x) / 2 - 50;

	const double ripple = 1 - 0.17 * cos(hue - radians(30)) + 0.24 * cos(2 * hue) +
	                      0.32 * cos(3 * hue + radians(6)) - 0.20 * cos(4 * hue - radians(63));
	const double off_blue = (hue - radians(275)) / radians(25);
	const double rotation =
		-2 * vividness(chroma) * sin(radians(60) * exp(-off_blue * off_blue));
	const struct vec3 step = {
		(sample.x - reference.x) /
			(1 + 0.015 * off_middle * off_middle / sqrt(20 + off_middle * off_middle)),
		(b.chroma - a.chroma) / (1 + 0.045 * chroma),
		2 * sqrt(a.chroma * b.chroma) * sin(turn / 2) / (1 + 0.015 * chroma * ripple),
	};

	return sqrt(vec3_dot(step, step) + rotation * step.y * step.z);
}

double
color_difference(enum difference_formula formula, struct vec3 reference, struct vec3 sample)
{
	if (formula == DIFFERENCE_76)
		return vec3_distance(reference, sample);
	return (formula == DIFFERENCE_94 ? difference_94 : difference_2000)(reference, sample);
}
