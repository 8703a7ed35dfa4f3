/* Finds the ground that bodies stand on. */
#pragma once

#include "anim/mannequin.h"
#include "stage/survey.h"

/* The points p at which dot(p, up) = height + dot(p, slope). */
struct ground {
	double height;     /* infinite if there are no bodies */
	struct vec3 slope; /* level */
};

/*
 * Captured feet sink and float by a little, and now and then by a lot, so this goes by the median
 * of the poses that come near the bottom. Many studios are also calibrated a degree or so off
 * level; with `may_lean`, the ground leans with them.
 */
bool ground_find(struct ground *ground, struct mannequin *mannequin, struct vec3 up, bool may_lean,
                 struct error *err);

/* The same rule for a level ground under skinned shapes; infinity if there are none. */
double ground_under_skins(const struct survey *survey, struct vec3 up, double size);
