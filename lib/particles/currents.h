/* What stirs one swarm besides the wind: its own eddies, and vortices and attractors. */
#pragma once

#include "soft/setting.h"

enum { CURRENT_WAVES = 16 };

/* The air moves by `swing` times the sine of so many turns: `along` dot the place, plus `phase`. */
struct wave {
	float along[3], swing[3], phase;
	double pace, turns; /* how fast it changes, in turns a second, and how far it has */
};

struct force_field {
	bool is_vortex;
	size_t anchor;
	struct vec3 own_axis;
	float centre[3], axis[3];
	float radius, strength;
	float nearness; /* 1 over its reach */
	float speed, pull, lift;
};

/* Still when zeroed. */
struct currents {
	struct wave waves[CURRENT_WAVES];
	bool has_eddies;
	LIST(struct force_field) fields;
};

bool currents_heed(struct currents *currents, const struct thing *particles, uint64_t seed,
                   struct setting *setting, struct error *err);

/* Puts the fields where they are at a share of the slice. */
void currents_place(struct currents *currents, const struct setting *setting, double share);

/* Lets the eddies change, and ride along at a velocity, for so many seconds. */
void currents_flow(struct currents *currents, struct vec3 velocity, double seconds);

void currents_free(struct currents *currents);
