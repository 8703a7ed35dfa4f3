/* photomodel refine: the depth of each photograph, with the detail that the shapes lack. */
#pragma once

#include "facade/site.h"
#include "image/writer.h"

struct refine_params {
	const char *camera; /* NULL for all */
	struct range range; /* of the frames to write */
	double relief;      /* how far detail may stand off the shapes; below 0 for the usual */
	bool writes_maps;   /* of depth alone, rather than G-buffers */
};

bool facade_refine(const struct site *site, const struct refine_params *params,
                   struct image_writer *writer, struct error *err);
