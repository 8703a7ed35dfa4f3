/* How far apart each two points are, and how steadily, over the frames in which both are seen. */
#pragma once

#include "fit/cloud.h"

/* All are lengths, and 0 if the count is. */
struct span {
	long count;
	double mean, least, most;
	double spread; /* the standard deviation */
	double drift;  /* the part of that which lasts from one frame to the next */
	double length; /* as it would be without noise; 0 for points that coincide */
};

struct spacing_point {
	long seen;     /* in so many frames */
	double travel; /* the diagonal of the box around its places */
	double spread; /* of its steadiest span that has a length */
};

/* Empty when zeroed. */
struct spacing {
	const struct cloud *cloud;
	int count;
	struct spacing_point *points;
	struct span *spans;
	double size;   /* about the height of a figure; never 0 */
	double spread; /* the median of the points' own */
	double noise;  /* the standard deviation of a coordinate's jitter */
};

/* Replaces any earlier measurements. */
bool spacing_measure(struct spacing *spacing, const struct cloud *cloud, struct error *err);

const struct span *spacing_span(const struct spacing *spacing, int a, int b);

/* Whether two points, which need not differ, are always at one place. */
bool spacing_coincide(const struct spacing *spacing, int a, int b);

/* Sorts the numbers, and gives the one that is so far through them; 0 if there are none. */
double spacing_quantile(double *numbers, size_t count, double share);

void spacing_free(struct spacing *spacing);
