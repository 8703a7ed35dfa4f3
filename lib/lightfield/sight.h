/* The samples of a picture, and the views that each tile draws on. */
#pragma once

#include "lightfield/gather.h"

struct lf_lens {
	double aperture; /* the diameter; 0 for a pinhole */
	double focus;    /* the inverse of the depth that is sharp */
	int samples;
};

/* Sets all but the layout and charts. Returns the number of samples: at most 16, or the lens's. */
int lf_sight_aim(struct lf_sight *sight, struct lf_sample *samples, const struct projector *eye,
                 const struct lf_lens *lens);

/* The slab that a direction meets most squarely. */
int lf_sight_slab(const struct lf_sight *sight, struct vec3 step);

/* Returns a bit for each slab that a tile's rays belong to, and fills in the reach of those. */
unsigned lf_sight_reach(const struct lf_sight *sight, const struct lf_sample *sample,
                        const int corner[2], struct lf_reach reaches[LF_MOST_SLABS]);

/* Whether one small reach in the only slab does for every tile, as it does near that slab. */
bool lf_sight_shares_reach(const struct lf_sight *sight, const struct lf_sample *sample,
                           struct lf_reach *reach);
