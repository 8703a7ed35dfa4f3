/* The surface of a shape that glows, as a bounded number of triangles. */
#pragma once

#include "shot/shot.h"

struct facet {
	struct vec3 corners[3]; /* from the anchor */
	struct vec3 middle, normal;
	double area;          /* with that of the faces that were skipped for it */
	int face;             /* of a mesh */
	struct vec3 radiance; /* its mean, in the palette's channels */
};

/* Empty when zeroed; release with list_free. */
typedef LIST(struct facet) facets;

/* Those of an item that give any light. A plane has none. */
bool facets_collect(facets *all, const struct shot *shot, int item, struct error *err);

/* Fills in their radiance. */
SIMD_DECLARE(void, facets_light, (facets * all, const struct shot *shot, int item));
