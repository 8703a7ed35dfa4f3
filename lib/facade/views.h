/* photomodel view: new pictures of a site, by view-dependent texture mapping. */
#pragma once

#include "facade/site.h"
#include "image/writer.h"

struct views_params {
	const char *path, *camera; /* either may be NULL */
	int orbit;                 /* frames, or 0 for a still */
	int width, height;         /* 0 for the photograph's */
	struct range range;
	bool marks_holes;
};

bool facade_view(const struct site *site, const struct views_params *params,
                 struct image_writer *writer, struct error *err);
