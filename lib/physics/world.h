/* Rigid bodies, and all that acts on them. */
#pragma once

#include "physics/bond.h"
#include "physics/touch.h"
#include "volume/broad.h"

/* Two parts that may touch. A terrain is always the first. */
struct pair {
	struct broad_pair key;
	uint32_t a, b;
	uint32_t bodies[2]; /* of those */
	struct contact_hint hint;
	int count;
	struct touch *touches;
	bool is_new, is_excused; /* of a skeleton's overlap */
	bool flows;              /* a surface of it is changing shape */
	bool is_settled;         /* its touches still hold */
	double pace;             /* the longest step that it can do with */
};

/* Bodies that touch or are joined, with their constraints. Each range is of one of the lists below.
 */
struct island {
	size_t first_body, body_count;
	size_t first_pair, pair_count;
	size_t first_bond, bond_count;
	bool is_awake;
};

struct islands {
	LIST(struct island) list;
	LIST(size_t) bodies, pairs, bonds;
	LIST(uint32_t) homes; /* of each body, in the list */
};

struct world_params {
	int threads;
	int quality; /* so many times the usual number of steps */
	bool never_sleeps;
};

/* Fill in the params, air, bodies, parts and bonds, and call world_rearrange. */
struct world {
	struct world_params params;
	struct air air;
	LIST(struct body) bodies;
	LIST(struct part) parts;
	LIST(struct bond) bonds;
	double time;

	LIST(struct pair) pairs, spare_pairs; /* by key */
	LIST(struct broad_pair) joined;       /* bodies that do not collide, in order */
	LIST(struct broad_item) items;
	struct broad broad;
	bool has_room; /* the parts' `room` holds */
	struct islands islands;
	double frame_seconds, last_step;
	double share; /* of the frame that has gone by */
};

/*
 * Call it when bodies, parts or bonds have changed. `moved` gives each earlier part's new place, or
 * NO_PART; it may be NULL if there were none.
 */
bool world_rearrange(struct world *world, const size_t *moved, struct error *err);

/* How many equal slices a frame is cut into. No step is longer than one. */
long world_slices(const struct world *world, double frame_seconds);

/*
 * Moves through one of them, in steps of its own choosing; each part that flexes goes all its way
 * in the frame. If a body blows up, it stops and sets `blown` to that body's place, which is
 * otherwise SIZE_MAX.
 */
bool world_advance(struct world *world, double frame_seconds, long slice, size_t *blown,
                   struct error *err);

void world_free(struct world *world);
