/* The jobs of colorconv and gamut that rest on a recolor alone. */
#pragma once

#include "grade/recolor.h"

/* Converts or fits the job's input. With no fit, clipping is reported once at the end. */
bool mapping_convert(const struct grade_job *job, struct recolor *recolor, struct error *err);

/* Prints how much of each frame, or of all the rows, lies outside the gamut. */
bool mapping_report(const struct grade_job *job, struct recolor *recolor, struct error *err);

/* Prints the 3x3 matrix between the two linear forms. */
bool mapping_print_matrix(const struct grade_job *job, struct recolor *recolor, struct error *err);

/* Writes the mapping as a .cube table with so many points a side. */
bool mapping_write_cube(const struct grade_job *job, struct recolor *recolor, int size,
                        struct error *err);
