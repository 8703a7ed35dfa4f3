/* Pseudo-colour: numbers shown as the colours of a scale. */
#pragma once

#include "color/scale.h"
#include "grade/job.h"
#include "grade/spaces.h"

struct pseudo_params {
	enum color_scale scale;
	int bands;          /* or 0 */
	const char *limits; /* LOW:HIGH as typed, either of which may be left out; or NULL */
	bool has_legend;
};

/*
 * Turns images, or text with one number a line, into sRGB. A missing limit is found from all of the
 * input, whatever the job's range, and the output then waits for its end.
 */
bool pseudo_run(const struct grade_job *job, const struct pseudo_params *params,
                struct space_wish from, struct error *err);
