/* The three jobs of pegbar-panorama(1). Each reads its operands and writes pictures. */
#pragma once

#include "image/reader.h"
#include "image/writer.h"
#include "panorama/cruise.h"

/* Whatever is not given is 0 or NULL, but for the names of vistas, which are -1. */
struct panorama_params {
	struct image_reader_params input;
	struct image_writer_params output; /* whose threads do all the work */

	/* For stitching. */
	const char *focal; /* pixels, or with "mm" millimetres on 35 mm film */
	double scale;
	bool crop, keeps_exposure;
	int seed;

	/* For viewing and walking. */
	struct vista_hints from;
	struct cruise_params cruise;

	/* For walking. */
	int columns, rows;
	double spacing, depth;
};

bool panorama_stitch(const struct panorama_params *params, struct error *err);
bool panorama_view(const struct panorama_params *params, struct error *err);
bool panorama_walk(const struct panorama_params *params, struct error *err);
