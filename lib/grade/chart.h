/* The chart for reading a monitor's gamma by eye. */
#pragma once

#include "grade/sheet.h"

/*
 * Rows of pixels that are black and full by turns give half the light on any monitor. Among them
 * stand solid patches, each of which does so at the gamma on its label.
 */
bool chart_write(const struct grade_job *job, struct sheet_size size, struct error *err);
