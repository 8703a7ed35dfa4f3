/* The difference between pairs of colours, or between two streams of images. */
#pragma once

#include "color/difference.h"
#include "grade/recolor.h"

/*
 * For text, prints that of the two colours on each line. For two operands of images, prints the
 * mean and the largest over all their pixels. Of the params, only the source counts.
 */
bool compare_run(const struct grade_job *job, const struct recolor_params *params,
                 enum difference_formula formula, struct error *err);
