/* B-spline curves and surfaces over rows of points. A curve is a surface of one row. */
#pragma once

#include "base/memory.h"
#include "math/vec3.h"

/* Set all above `controls`, and then call bspline_fit. */
struct bspline {
	size_t columns, rows; /* at least 1 of each */
	int degree;           /* 1 to 3 */
	bool closed;          /* each row is a ring */
	bool interpolates;    /* it passes through all the points, and not only those at its ends */

	struct vec3 *controls;
	double *column_gaps, *row_gaps; /* from each knot to the next */
};

/* A point, and which ways it goes as the column and the row grow. Those have any length, even 0. */
struct bspline_place {
	struct vec3 point, along, across;
};

/* The points are three floats each, row after row. They may coincide. */
bool bspline_fit(struct bspline *spline, const float *points, struct error *err);

/* Whole numbers are the places of the points. Beyond the ends, the nearer one holds. */
struct bspline_place bspline_at(const struct bspline *spline, double column, double row);

/* How many steps from point to point a row has. */
size_t bspline_spans(const struct bspline *spline);

/* Safe on a zeroed struct. */
void bspline_free(struct bspline *spline);
