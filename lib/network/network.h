/* All the masses, matter and links of a scene. */
#pragma once

#include "network/link.h"
#include "soft/solver.h"
#include "volume/broad.h"

/* Two points, of different lumps, that may meet before the network next looks ahead. */
struct bump {
	struct lump *lumps[2];
	size_t motes[2];
};

typedef LIST(struct link) link_list;

/* Heeding makes all of this afresh, but for what each link has come to. */
struct network {
	LIST(struct lump *) lumps;         /* in the order of their nodes' ids */
	LIST(struct lump *) given;         /* those of them that it owns, for they are not run */
	LIST(struct lump *) parents_first; /* the free masses */
	link_list links, old_links;
	LIST(uint64_t) mates; /* sorted: pairs of masses that a link holds overlapped */

	LIST(struct bump) bumps;
	struct broad broad;
	LIST(struct broad_item) items;
	LIST(double) speeds;
	LIST(float) places;
	LIST(size_t) indices;
	struct point_grid grid;
};

/* wiring.c: finds the lumps and the links, once the members have been heeded. */
bool network_wire(struct network *network, const struct troupe *troupe, struct setting *setting,
                  struct error *err);

/* layers.c: sorts the free lumps into layers, by the one-way links between them. */
bool network_find_layers(struct network *network, struct error *err);

/* layers.c: at a cut, takes along all that hangs from something that has leapt. */
bool network_leap(struct network *network, const struct setting *setting, struct error *err);

/* bump.c: lumps against each other. */
bool network_find_bumps(struct network *network, const struct moment *moment, struct error *err);
void network_bump(const struct network *network, const struct moment *moment);

static inline uint64_t
network_mates(const struct lump *a, const struct lump *b)
{
	return a->number < b->number ? (uint64_t)a->number << 32 | b->number
	                             : (uint64_t)b->number << 32 | a->number;
}
