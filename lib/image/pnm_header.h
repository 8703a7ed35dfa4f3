/* The text in netpbm's formats and PFM: headers, and the numbers of the plain rasters. */
#pragma once

#include "base/input.h"
#include "image/tag.h"

struct pnm_header {
	char kind; /* what follows the P: '1' to '7', 'F' or 'f' */
	long width, height, depth, maxval;
	double scale; /* of a PFM; negative if it is little-endian */
	bool is_gbuffer;
};

/* Reads up to the raster's first byte. Every field comes out within its limits. */
bool pnm_header_read(struct input *input, struct pnm_header *header, struct image_tag *tag,
                     struct error *err);

/* The next sample of a P1, P2 or P3 raster, unchecked against the maxval. */
bool pnm_plain_sample(struct input *input, char kind, long *sample, struct error *err);
