/* A choice of frames, as given by -r FIRST:LAST[:STEP]. */
#pragma once

#include <limits.h>
#include <stdbool.h>

/* Inclusive. */
struct range {
	long first, last, step;
};

#define RANGE_ALL ((struct range){0, LONG_MAX, 1})

/* Either end may be left out; a lone number is one frame. */
bool range_parse(const char *text, struct range *range);

bool range_has(struct range range, long frame);

/* How many frames of the range come after `frame`, up to and including `final`. */
long range_count_after(struct range range, long frame, long final);
