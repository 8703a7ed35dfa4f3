/* The part of a solid's surface that could lie against something. */
#pragma once

#include "convex/solid.h"

enum { FEATURE_MOST_CORNERS = 24 };

/* A point, a line, or a polygon whose corners run anticlockwise from outside. */
struct feature {
	int count;
	struct vec3 corners[FEATURE_MOST_CORNERS];
	struct vec3 normal; /* of a polygon */
	bool is_round;      /* the polygon stands for a disc */
};

/* That which faces a unit direction most, of those that hold the furthest point along it. */
void feature_find(struct feature *feature, const struct solid *solid, struct vec3 direction);

/*
 * Of a polygon, leaves the more level of the edges at its furthest corner; of a disc, that corner.
 */
void feature_narrow(struct feature *feature, struct vec3 direction);
