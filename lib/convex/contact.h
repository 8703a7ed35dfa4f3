/* Where two convex shapes touch, or nearly do. */
#pragma once

#include "convex/convex.h"

enum { PATCH_MOST_POINTS = 4 };

struct contact_point {
	struct vec3 position; /* in the world, half way between the surfaces */
	double gap;           /* along the normal; below 0 where they overlap */
};

/* Enough points to hold the one shape still upon the other. */
struct contact_patch {
	struct vec3 normal; /* of unit length, from the first shape toward the second */
	int count;
	struct contact_point points[PATCH_MOST_POINTS];
};

/* What speeds up the next query of the same pair. Start zeroed. */
struct contact_hint {
	struct vec3 axis;
};

/* False if they are further apart than the margin. Points with a wider gap are left out. */
bool convex_contact(const struct convex *a, const struct affine *pose_a, const struct convex *b,
                    const struct affine *pose_b, double margin, struct contact_hint *hint,
                    struct contact_patch *patch);
