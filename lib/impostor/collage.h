/* A frame that is put together from plates, from the front to the back. */
#pragma once

#include "impostor/darkroom.h"

enum { BLOCK_WIDTH = 16, BLOCK_HEIGHT = 8 };

/* One use of a plate. */
struct pasting {
	struct plate *plate;
	float map[3][3]; /* from a place in the frame and 1 to one in the plate, times something
	                    positive */
	struct outline outline;
	quartet tint; /* zero for none */
};

/* Part of the frame, which goes through its pastings until one lacks a tile. */
struct block {
	quartet colors[BLOCK_HEIGHT][BLOCK_WIDTH];
	quartet shades[BLOCK_HEIGHT][BLOCK_WIDTH]; /* what shadows leave of the scenery; unset if
	                                              there are none */
	/* The share of each pixel that is not yet covered. */
	float clear[BLOCK_HEIGHT][BLOCK_WIDTH];
	float reused; /* pixels' worth */
	bool is_shaded;
	size_t next, end; /* in the collage's `order` */
};

/* Empty when zeroed. */
struct collage {
	/*
	 * Objects and movers come first, and are sorted in each block by their plates' regions. The
	 * rest must be in order.
	 */
	LIST(struct pasting) pastings;
	LIST(struct block) blocks;
	LIST(uint32_t) order;
	int columns;

	const struct shot *scenery; /* with the frame's own view */
	struct vec3 eye;
	long frame;
	double reused; /* the share of the frame that came from plates of earlier ones */
};

/* Has the darkroom draw the tiles that show, and fills the picture. */
bool collage_develop(struct collage *collage, struct darkroom *darkroom, struct image *picture,
                     struct error *err);

/* Goes on as far as it can. Marks any tiles that it stops for as wanted. */
SIMD_DECLARE(void, block_paste,
             (struct block * block, const struct collage *collage, int left, int top));

void collage_free(struct collage *collage);
