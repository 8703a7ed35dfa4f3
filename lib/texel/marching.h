/* The state of one march, which its stepping and its noting share. For files named *_simd.c. */
#pragma once

#include "texel/march.h"
#include "texel/steps.h"

/* A depth or a weight that is as good as none. */
#define FAINT 1e-4f

struct marching {
	const struct pile *pile;
	struct texel_walk *walk;
	struct passing *passing;
	double start, next; /* how far along the ray it came in, and the next step starts */
	float sheet;        /* the depth so far of the one that it is in */

	/* Of this cell, in texels. */
	float from[3], pace[3];
	float fineness; /* how many make a unit of length */

	/* Of the present steps. */
	struct steps steps;
	float stride, width, solidity, variety;
	floats gone; /* their middles, from where the ray came into the cell */
	floats density;
	floats before, after; /* the ray's clarity */
};

/* Adds the present steps to the passing's glimpses. */
#define marching_note SIMD(marching_note)
void marching_note(const struct marching *job, bool follows_gap);
