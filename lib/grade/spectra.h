/* Tables of spectra: a column of wavelengths, and one for each sample. */
#pragma once

#include "color/spectrum.h"
#include "grade/job.h"
#include "grade/spaces.h"

struct spectra_params {
	const char *illuminant; /* a name, a temperature or a file; NULL for d65 */
	enum observer observer;
	bool emission; /* the samples are lights, not surfaces */
};

/* Prints each sample's colour, by default as XYZ. */
bool spectra_print(const struct grade_job *job, const struct spectra_params *params,
                   struct space_wish to, struct error *err);
