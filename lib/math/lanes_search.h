/* Picking among running sums, in each lane. For files named *_simd.c. */
#pragma once

#include "math/lanes.h"

/* The largest float below 1. */
#define ALMOST_ONE 0x1.fffffep-1f

/*
 * The first of the `count` sums from `start` on that is above *u, counted from `start`. They must
 * end at 1. *u becomes its own place between that sum and the last, and so can be used again.
 */
static inline ints
lanes_search(const float *sums, ints start, int count, floats *u)
{
	ints at = start;

	for (int left = count; left > 1; left -= left / 2)
		at += (lanes_gather(sums, at + (left / 2 - 1)) <= *u) & (left / 2);
	const ints has_last = at > start;
	const floats low = lanes_keep(has_last, lanes_gather(sums, at + has_last));

	*u = lanes_clamp((*u - low) / (lanes_gather(sums, at) - low), 0, ALMOST_ONE);
	return at - start;
}
