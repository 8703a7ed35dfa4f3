/* Numbers that change with time: values at knots, and a way across each span between two. */
#pragma once

#include "scene/schema.h"

/* Times this close, in seconds, are the same moment. */
#define CURVE_INSTANT 1e-6

/* Empty when zeroed. */
struct curve {
	size_t count, width;
	double *times;        /* rising */
	double *values;       /* `width` of them at each knot */
	enum interp *interps; /* of the span after each knot */

	/* Set these before curve_fit. */
	double min, max;  /* smooth spans stay within these */
	bool is_rotation; /* the values are quaternions */
	bool in_motion;   /* it is a cut from longer motion, so it is not at rest at its ends */
	double *tangents; /* for hermite spans: `width` slopes into each knot, then as many out */

	double *slopes, *bends; /* first and second derivatives; NULL if no span is smooth */
};

/* Room for the caller to fill in times, values and interps. The range starts out unlimited. */
bool curve_create(struct curve *curve, size_t count, size_t width, struct error *err);

/*
 * Readies the curve for evaluation. Smooth spans join each other with continuous acceleration,
 * leave and meet a straight span at its speed, and are still between equal values. A steady span
 * is a linear one here.
 */
bool curve_fit(struct curve *curve, struct error *err);

/* The last knot that is not after this time, or else the first. */
size_t curve_knot(const struct curve *curve, double time);

/* Writes `width` numbers. Outside the knots the nearest one holds. */
void curve_evaluate(const struct curve *curve, double time, double *values);

void curve_free(struct curve *curve);
