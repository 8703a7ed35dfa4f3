/*
 * Preparing a plane of nearness, which is one over depth, for warping. Two neighbours that differ
 * by more than `step` are cut apart, unless they go on a slope.
 */
#pragma once

#include "math/quartet.h"
#include "plane/plane.h"

/* The nearness of what is not there. */
#define NEARNESS_NONE (-INFINITY)

/* What is usual in a picture, leaving out strays. */
struct relief_range {
	float far, middle, near;
};

/* NaN and what is not there do not count. */
struct relief_range relief_measure(const struct plane *nearness);

/* Gives each NaN the farther of what is known beside it. False if nothing is known. */
bool relief_complete(const struct plane *nearness);

/* Turns blurred edges into cuts, at their far side, so that they are not stretched. */
void relief_sharpen(const struct plane *nearness, float step, int threads);

/* The picture that a plane belongs to, with a border. */
struct relief_colors {
	const quartet *first;
	ptrdiff_t stride;
	float tinge; /* the share of a near thing's colour that makes a pixel its own */
};

/* Lets near things take in each pixel around them that has their colour, or it would be left as a
 * ghost. */
void relief_widen(const struct plane *nearness, const struct relief_colors *colors, float step,
                  int threads);

/*
 * How much each pixel differs from those that it is joined to, across and down together. That has
 * a minus sign on the far side of a cut, and with `marks_cuts` on both. Such a pixel is fetched
 * unfiltered, or it would keep a ghost of the outline.
 */
void relief_roughness(const struct plane *roughness, const struct plane *nearness, float step,
                      bool marks_cuts, int threads);
