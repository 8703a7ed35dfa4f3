/* Files of spectra: a column of wavelengths in nanometres, and one for each sample. */
#pragma once

#include "base/memory.h"
#include "color/spectrum.h"

struct spectrum_heading {
	char *text;
	size_t column;
	size_t row_width; /* if not 0, it only heads a table of this width */
};

/* Row after row, by rising wavelength. Empty when zeroed. */
struct spectrum_table {
	LIST(double) numbers;
	size_t width, rows;
	LIST(struct spectrum_heading) headings;
};

/* Replaces what it held. Wavelengths that are out of order, or all invisible, are an error. */
bool spectrum_table_read(struct spectrum_table *spectra, const char *path, struct error *err);

/* The samples are columns 1 to width - 1. */
struct spectrum spectrum_table_column(const struct spectrum_table *spectra, size_t column);

/* By its heading, or else by its number in the file, where the wavelengths are 1. */
bool spectrum_table_find(const struct spectrum_table *spectra, const char *name, size_t *column,
                         struct error *err);

void spectrum_table_free(struct spectrum_table *spectra);
