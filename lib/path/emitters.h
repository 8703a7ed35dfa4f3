/* The triangles that glow, ready to be picked in proportion to their power. */
#pragma once

#include "shot/shot.h"

/* Rows of four, for lanes_gather_rows. */
struct emitter {
	float corner[3], density; /* with which its points are picked, by area */
	float first[3];           /* the edges from the corner */
	int32_t item;
	float second[3];
	int32_t face;
	float radiance[4]; /* in the palette's channels, but for textures */
};

/* Empty when zeroed. */
struct emitters {
	LIST(struct emitter) triangles;
	LIST(float) sums;      /* running, of their chances */
	LIST(float) densities; /* of each item; 0 for those that are never picked */
	bool any_varied;       /* some have textures, or are sheer */
};

/* Takes the shot's meshes. Other shapes that glow are found only by chance. */
bool emitters_collect(struct emitters *emitters, const struct shot *shot, struct error *err);

void emitters_free(struct emitters *emitters);
