/* The places where two solids meet, and the choice of the few that will do for them all. */
#pragma once

#include "convex/contact.h"
#include "convex/feature.h"
#include "convex/separation.h"

enum { POINTS_MOST = 2 * FEATURE_MOST_CORNERS + 2 };

/* As a share of the size of a solid, how near gaps are that count as equal. */
#define POINTS_SAME_GAP 1e-6

struct points {
	int count;
	struct contact_point items[POINTS_MOST];
};

/*
 * Where the features of two solids overlap, as seen along a normal from the first. Maybe nowhere.
 */
void points_along(struct points *points, const struct solid *a, const struct solid *b,
                  struct vec3 normal);

/*
 * The same, but always with the nearest or deepest point. Returns their normal, which is that of a
 * face if the separation's very nearly is.
 */
struct vec3 points_around(struct points *points, const struct solid *a, const struct solid *b,
                          const struct separation *separation);

/* Endless if there are none. */
double points_least_gap(const struct points *points);

/* Makes room, keeping the deepest and those that lie furthest out around the normal. */
void points_thin(struct points *points, const struct solid *solid, struct vec3 normal);

/*
 * Leaves no more than a patch holds: those within the margin that span the most, one of them the
 * deepest. The choice turns with the solid.
 */
void points_choose(struct points *points, const struct solid *solid, struct vec3 normal,
                   double margin);
