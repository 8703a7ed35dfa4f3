/*
 * Which pins can shade each part of a cell. That is the same for every cell of a row, so a whole
 * row is shaded at once. A part is cut into strips along each light, such that a pin's shadow
 * covers a strip's whole width or none of it; what is left to find is only how far it reaches.
 */
#pragma once

#include "pinscreen/params.h"

/* Distances are along a strip, from 0 at the part's near side to 1 at its far side. */
struct caster {
	int16_t right, down; /* the pin, in cells from this one */
	float base;          /* where its shadow starts, or 0 if that is sooner */
	float least, gain;   /* where it ends: least + gain × the pin's emergence */
};

struct strip {
	float light;    /* its share of all that falls on the part */
	uint32_t count; /* of casters, which follow those of the strip before, nearest the light
	                   first */
};

struct stencil_start {
	size_t strip, caster;
};

/* Empty when zeroed. */
struct stencil {
	int across, down; /* parts in a cell */
	int period;
	float sunk; /* how far below the plate a pin that is right in is taken to be */
	LIST(struct strip) strips;
	LIST(struct caster) casters;

	/* For each part of each row of the period, in reading order, and then for their end. */
	LIST(struct stencil_start) starts;
};

/*
 * A pin that is right in is as white as the plate. Its own shape slides into view while it comes
 * this far out, and from then on its shadow is exact.
 */
#define STENCIL_EMERGING 0.12f

/* The lights' lengths must be above 0. */
bool stencil_cut(struct stencil *stencil, const struct lattice *lattice,
                 const struct pin_params *params, int across, int down, struct error *err);

/* The mean light on the plate, from 0 to 1, when every pin is this far out. */
double stencil_light(const struct stencil *stencil, double out);

/* Gives a length to each light that has none. */
bool stencil_fit_lights(struct pin_params *params, const struct lattice *lattice,
                        struct error *err);

void stencil_free(struct stencil *stencil);
