/* A curve through points of up to four numbers, on which places are found by distance along it. */
#pragma once

#include "base/memory.h"

enum { SPLINE_WIDTH = 4 };

/* Set the flags, and then call spline_fit. */
struct spline {
	bool closed;
	bool straight;    /* lines join the points */
	bool is_rotation; /* the points are unit quaternions, and distance is on their sphere */

	struct spline_knot *knots;
	size_t span_count; /* 0 if all the points are one */
	double *marks;     /* rising distances, from 0 to the length, several to a span */
	size_t mark_count;
	double length;
};

struct spline_place {
	double point[SPLINE_WIDTH];
	double tangent[SPLINE_WIDTH];   /* of unit length, or else 0 */
	double curvature[SPLINE_WIDTH]; /* toward the centre of the bend, and 1 / radius long */
	double mark;                    /* where it is, counted in marks */
};

/* Passes through at least one point, with continuous curvature. A repeated point counts once. */
bool spline_fit(struct spline *spline, const double *points, size_t count, size_t width,
                struct error *err);

/* Beyond the ends, the nearer one holds. */
struct spline_place spline_at(const struct spline *spline, double distance);

void spline_free(struct spline *spline);
