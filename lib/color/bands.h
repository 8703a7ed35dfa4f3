/*
 * Spectra as a few numbers, one for each band of wavelengths, which multiply as the spectra would.
 * In every band 1 is a perfect reflector, and also D65 at a luminance of 1.
 */
#pragma once

#include "color/spectrum.h"

enum { BANDS_MOST = 96, BANDS_MOST_LIGHTS = 8 };

struct bands {
	int count;
	int edges[BANDS_MOST +
	          1];             /* each band's first bin, from the violet end, and then the end */
	double white[BANDS_MOST]; /* how much of D65 the eye sees in each */

	/* A band's value is from_rgb . rgb. These are not negative, and each adds up to 1. */
	struct vec3 from_rgb[BANDS_MOST];

	/* The linear Rec. 709 that a value of 1 adds. It undoes from_rgb exactly. */
	struct vec3 to_rgb[BANDS_MOST];
	struct mat3 xyz_to_rgb;
};

struct band_light {
	struct viewing viewing;
	double values[BANDS_MOST];
};

/* The reflectances that stand for red, green and blue. They are not negative, and add up to 1. */
struct vec3 bands_basis(double wavelength);

/* Into at least three. */
void bands_divide(struct bands *bands, int count);

/* Fills in the values, so that they have the colour of the light's viewing. None is negative. */
void bands_fit_light(const struct bands *bands, struct band_light *light);

/*
 * A reflectance's values, from 0 to `top`, such that it has its true colour under each of the
 * lights as nearly as the bands allow. There must be from 1 to BANDS_MOST_LIGHTS of those.
 */
void bands_fit_surface(const struct bands *bands, const struct binned *surface, double top,
                       const struct band_light *lights, size_t light_count, double *values);
