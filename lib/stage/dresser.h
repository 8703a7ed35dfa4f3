/* Keeps a mannequin's pieces in a scene, as capsules that hang from its joints. */
#pragma once

#include "anim/mannequin.h"

/* Ready when zeroed, and good for one scene. */
struct dresser {
	struct affine *pose;
	char **names; /* of each piece's capsule, once it has been declared */
	size_t name_count;
	char *paints[3]; /* the names of the materials, by side */
};

/* Declares what is missing, and moves what does not just go with its joint. Settles the scene. */
bool dresser_dress(struct dresser *dresser, struct mannequin *mannequin, struct scene *scene,
                   struct error *err);

void dresser_free(struct dresser *dresser);
