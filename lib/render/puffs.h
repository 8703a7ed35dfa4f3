/* The clouds of one frame that are drawn as billboards or points: their puffs, and their fogs. */
#pragma once

#include "shot/shot.h"
#include "shot/shutter.h"

enum { PUFFS_MOST = 1 << 25, PUFFS_MOST_EMBERS = 16 };

/* One placed cloud. */
struct plume {
	const struct placement *placement;
	const struct throng *throng;
	size_t first;                  /* of its puffs, which are in the order of its points */
	const struct texture *picture; /* or NULL */
};

/* Empty when zeroed. */
struct puffs {
	LIST(struct plume) plumes;
	LIST(struct puff) all;
	LIST(struct fog) fogs; /* one for each plume, and then any that are kept for their memory */
	struct lamp embers[PUFFS_MOST_EMBERS];
	size_t ember_count;

	textures pictures;
	palettes rgb; /* they are lit once, whatever the palettes that the picture is drawn in */
	struct lighting lighting;
};

/* Finds the plumes, of which there may be none, and their puffs. */
bool puffs_gather(struct puffs *puffs, const struct moment *now, int width, int height,
                  struct error *err);

/* Makes and lights the fogs, and gives them to the shot, which must be arranged for `now`. */
bool puffs_light(struct puffs *puffs, struct shot *shot, const struct scene *scene,
                 const struct moment *now, int threads, struct error *err);

void puffs_free(struct puffs *puffs);
