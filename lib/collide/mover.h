/* A part at any moment between two frames. Time is a share of the way, from 0 to 1. */
#pragma once

#include "collide/part.h"

/* A part, and a copy of it that can be put at any moment. */
struct mover {
	const struct part *part;
	struct part now;
	bool owns_convex;
	bool is_held;        /* a mesh's pose is nothing to its own faces */
	double acceleration; /* the most of any point */
	double reach;        /* in its own space */
	struct shape shape;  /* of a solid; a plane's is as much of it as the other can reach */
};

/* It borrows the part. `other` is the one that it is to meet, which may be the same. */
void mover_start(struct mover *mover, const struct part *part, const struct part *other);

/* Puts `now` at a moment. False if its convex could not be made, and is still the old one. */
bool mover_move(struct mover *mover, double share);

/* The largest dot product with a direction, at a moment, of a mesh's face or of a whole solid. */
double mover_reach(const struct mover *mover, uint32_t face, double share, struct vec3 direction);

/* The most at which their poses bring any two of their points together. */
double movers_closing_speed(const struct mover movers[2]);

/* Safe on a zeroed struct. */
void mover_free(struct mover *mover);
