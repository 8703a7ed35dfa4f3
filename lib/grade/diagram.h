/* The pictures that gamut draws. Each is the job's whole output. */
#pragma once

#include "grade/sheet.h"
#include "grade/spaces.h"

enum diagram_solid { DIAGRAM_NO_SOLID = -1, DIAGRAM_XYY, DIAGRAM_HSV };

extern const char *const diagram_solid_names[];

struct diagram_params {
	struct sheet_size size;
	const char *const *gamuts; /* as gamuts_resolve reads them */
	size_t gamut_count;
};

/* The CIE 1931 chromaticity diagram. */
bool diagram_write(const struct grade_job *job, const struct diagram_params *params,
                   struct error *err);

/* The same, with all the colours of the job's input on it. */
bool diagram_plot(const struct grade_job *job, const struct diagram_params *params,
                  struct space_wish from, struct error *err);

/* The level is a luminance or a value, from 0 to 1. To give HSV any gamuts is misuse. */
bool diagram_slice(const struct grade_job *job, const struct diagram_params *params,
                   enum diagram_solid solid, double level, struct error *err);
