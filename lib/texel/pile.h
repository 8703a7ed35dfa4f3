/* All the texels of one instant. */
#pragma once

#include "ray/world.h"
#include "texel/coat.h"

/* Start zeroed, and set the first. */
struct pile {
	bool is_geometry; /* coats are spelled out, and rays are not to look for them */

	LIST(struct texel_coat *) coats;
	LIST(struct texel_reel *) reels;
	struct ray_world *hulls; /* its items are the coats */
	LIST(struct ray_item) items;

	/* Set by the caller, for the level of detail: a ray is pixel + spread × distance wide. */
	struct vec3 eye;
	double pixel, spread;

	uint64_t state;  /* a hash of all that the coats depend on */
	bool is_stale;   /* it has changed since they were built */
	uint64_t builds; /* how often that has changed */
	bool has_warned_of_fold, has_warned_of_arrays, has_warned_of_ground;
};

/* Finds the coats. The placements must outlast its use. Places are measured from the anchor. */
bool pile_list(struct pile *pile, const placements *placed, struct vec3 anchor, double time,
               struct error *err);

/* Follows that, once the caller has given pictures to the pelts that want them. */
bool pile_build(struct pile *pile, struct vec3 anchor, struct error *err);

/* Sets the coats' openness, for contact shading that reaches so far. */
void pile_measure_sky(const struct pile *pile, double reach);

void pile_free(struct pile *pile);

/* Whether rays have any volumes to go through. */
static inline bool
pile_is_deep(const struct pile *pile)
{
	return pile->coats.count > 0 && !pile->is_geometry;
}

/* The reel of a texels record, made afresh if it has changed; NULL on error. */
const struct texel_reel *pile_require_reel(struct pile *pile, const struct thing *texels,
                                           struct error *err);

/* Frees those that were not asked for since the last sweep. */
void pile_sweep_reels(struct pile *pile);
