/*
 * One family of evenly spaced strokes along a field (Jobard and Lefer 1997). Each of their points
 * goes with the thing under it. Where they tear, crowd or no longer fit they are cut, and new ones
 * fill the gaps.
 */
#pragma once

#include "npr/field.h"
#include "npr/trail.h"

struct hatch_style {
	float spacing;    /* in pixels */
	float length;     /* of the longest stroke, in spacings */
	float pliancy;    /* the share of the way to the field's direction that each step turns */
	float stray;      /* how far a stroke's direction may be off, in radians */
	float tremor;     /* how far it wavers, likewise */
	float unevenness; /* of the pressure */
};

struct hatch {
	/* Set by the caller before each update. */
	struct hatch_style style;
	const struct plane *field; /* a broad one */
	struct way turn;           /* from that */
	const struct plane *darkness;
	float lightest; /* that needs strokes */
	uint32_t seed;

	struct pen_strokes strokes, kept;
	struct trail crowded, taken; /* too near a stroke for an old one, and for a new one */
	uint32_t births;
};

bool hatch_update(struct hatch *hatch, const struct subject *subject, struct error *err);

void hatch_free(struct hatch *hatch);
