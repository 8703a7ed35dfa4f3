/* The way in which two solids are furthest apart, or overlap least. */
#pragma once

#include "convex/simplex.h"

struct separation {
	struct vec3 normal; /* of unit length, from the first solid toward the second */
	double gap;         /* below 0 if they overlap */
	struct vec3 on_a;   /* the point of the second is `gap` further along the normal */
};

/*
 * False if the gap is wider than the margin. The normal comes in as a guess or as zero, and is
 * worth keeping as the next guess either way. Not for planes.
 */
bool separation_find(struct separation *separation, const struct solid *a, const struct solid *b,
                     double margin);

/* Of cores that meet, from the simplex that found them to (van den Bergen 2001). */
struct separation separation_expand(const struct simplex *simplex, const struct solid *a,
                                    const struct solid *b);

/* Of two segments, each given by its middle, its unit direction and half its length. */
struct segment {
	struct vec3 middle, along;
	double half_length;
};

void segments_nearest(struct segment a, struct segment b, struct vec3 *on_a, struct vec3 *on_b);
