/* Planar impostors: how long one would last, whether one still does, and making one. */
#pragma once

#include "impostor/cache.h"

/* Something that a card may stand in for. */
struct likeness {
	uint64_t key;
	struct bounds box;
	double shine;
	enum stock stock;
	enum impostor_measure measure;
	bool is_cut; /* from its neighbours, so that it must overlap them */
};

/* How many frames a new card would serve if the eye kept its course. At 1, it is to be drawn as it
 * is. */
double card_life(const struct cache *cache, const struct likeness *likeness);

/* Pastes the one that it has, if that is still good. False if not, or on error. */
bool card_reuse(struct cache *cache, const struct likeness *likeness, struct error *err);

/* Pastes a new one. It is drawn from where the eye will be at half its life, which doubles that. */
bool card_make(struct cache *cache, const struct likeness *likeness, double life,
               struct error *err);

/*
 * Pastes one that looks along an axis (Maciel and Shirley 1995), if that is good enough. False if
 * not, or on error.
 */
bool card_elect(struct cache *cache, const struct likeness *likeness, struct error *err);
