/* Coarser resolution. Blocks start at the top left; those at the far edges may be cut short. */
#pragma once

#include "filter/layers.h"

struct block_size {
	int width, height;
};

/* Reads N or WxH. */
bool blocks_parse(struct block_size *size, const char *text, struct error *err);

/* A pixel for each block, with its mean weighted by opacity. This spoils the colours of `fine`. */
bool blocks_gather(struct layers *coarse, const struct layers *fine, struct block_size size,
                   struct error *err);

/* Fills each block with its pixel. */
void blocks_spread(const struct layers *fine, const struct layers *coarse, struct block_size size);
