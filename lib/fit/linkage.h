/*
 * Linear least squares over a tree of rigid links. The equations have the shape of the tree, so
 * they are solved in one sweep up it and one down, as articulated bodies are (Featherstone 1983).
 * All is in the world's axes, and places are taken from any one pivot.
 */
#pragma once

#include "fit/armature.h"

/* A small rigid motion: a turn about the pivot, and then a shift. */
struct screw {
	double at[6];
};

/* One way in which a link can move on its parent. */
struct freedom {
	struct screw screw;
	double weight, pull; /* its own cost is weight * amount^2 / 2 - pull * amount */
	struct screw yield;  /* amount = alone - yield . the motion above it */
	double alone, amount;
};

/* The cost of a link and all under it, if it moves by m, is m . mass m / 2 - force . m. */
struct linkage_link {
	struct screw mass[6], force, motion;
	struct freedom freedoms[6];
	int freedom_count;
};

/* Takes away its points and its freedoms. */
void linkage_clear(struct linkage_link *link);

/* Asks for the place at `arm` to move by `miss`. */
void linkage_add_point(struct linkage_link *link, struct vec3 arm, struct vec3 miss, double weight);

/* At most six, each with a weight above 0. */
void linkage_add_freedom(struct linkage_link *link, struct vec3 turn, struct vec3 shift,
                         double weight, double pull);

/* Finds the motions and amounts of links, one for each strut. Returns the largest turn. */
double linkage_solve(struct linkage_link *links, const struct armature *armature);
