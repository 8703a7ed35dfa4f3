/* Carrying a figure over the ground, so that each lap or clip starts where the last left off. */
#pragma once

#include "anim/mixer.h"

/* Give `up`, show it some poses, and then choose. */
struct travel {
	struct vec3 up;
	struct travel_node *nodes; /* by index into a pose's things */
	LIST(size_t) movers;       /* the topmost nodes that move, led by the one that moves most */
};

/* Where the leading mover is, and how it is turned. */
struct station {
	struct vec3 place;
	struct quat turn;
};

bool travel_watch(struct travel *travel, struct scene *pose, struct error *err);

/* Finds the movers, and claims their positions and, if they will be turned, their rotations. */
bool travel_choose(struct travel *travel, bool turns, struct mixer *mixer,
                   const struct scene *scene, struct error *err);

struct station travel_station(const struct travel *travel, struct scene *pose);

/* The level move, with a turn about up if asked, that takes one station to another. */
struct affine travel_between(const struct travel *travel, struct station from, struct station to,
                             bool turns);

/* The same move made so many times. */
struct affine travel_repeat(struct affine move, long times);

/* Makes such a move of all the movers. */
bool travel_carry(const struct travel *travel, const struct affine *move, struct scene *pose,
                  struct error *err);

void travel_free(struct travel *travel);
