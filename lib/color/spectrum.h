/* From spectra to XYZ. Wavelengths are in nanometres. */
#pragma once

#include "color/cie.h"
#include "color/space.h"

extern const char *const observer_names[];

/* Borrowed samples, joined by straight lines. Beyond the ends the last values hold. */
struct spectrum {
	const double *wavelengths; /* rising */
	const double *values;
	size_t count;
	size_t stride; /* from one sample to the next, in both */
};

enum { SPECTRUM_BINS = CIE_LAST - CIE_FIRST + 1 };

/* A spectrum's mean about each whole nanometre, so that a narrow line between two is not lost. */
struct binned {
	double means[SPECTRUM_BINS];
};

/* From at least one sample, by rising or falling wavelength. */
void spectrum_bin_floats(struct binned *binned, const float *wavelengths, const float *values,
                         size_t count);

/* XYZ of one wavelength, on a smooth curve through the CIE's table; zero outside it. */
struct vec3 spectrum_matching(enum observer observer, double wavelength);

/* An observer's matching functions times a light, by nanometre, such that white has a Y of 1. */
struct viewing {
	struct vec3 weights[SPECTRUM_BINS];
};

#define VIEWING_NAMES "a, c, d50, d55, d65, e, f2, f11"

/* A standard illuminant's name, or a temperature such as 3200 or 3200K. False for anything else. */
bool viewing_of_name(struct viewing *viewing, enum observer observer, const char *illuminant);

/* False if the light is not visible. */
bool viewing_of_light(struct viewing *viewing, enum observer observer,
                      const struct spectrum *light);
bool viewing_of_binned(struct viewing *viewing, enum observer observer, const struct binned *light);

/* The XYZ of a surface that has this reflectance. */
struct vec3 viewing_xyz(const struct viewing *viewing, const struct spectrum *reflectance);
struct vec3 viewing_binned_xyz(const struct viewing *viewing, const struct binned *reflectance);

/* The XYZ of the light itself, and its chromaticity. */
struct vec3 viewing_total(const struct viewing *viewing);
struct chromaticity viewing_white(const struct viewing *viewing);

/* From XYZ to linear Rec. 709, adapted so that this light is 1,1,1. */
struct mat3 viewing_to_rgb(const struct viewing *viewing);
