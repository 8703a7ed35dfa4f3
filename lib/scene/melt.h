/* A cloud drawn as metaballs. Each vertex takes its colour and motion from the points near it. */
#pragma once

#include "scene/motes.h"
#include "volume/point_grid.h"

/* Empty when zeroed. */
struct melt {
	struct form form;          /* a view of the surface, with any colours */
	LIST(float) glows;         /* of each vertex; empty if the cloud has none */
	struct mesh_buffer before; /* the vertices alone, after melt_rewind */

	struct mesh_buffer surface;
	LIST(float) radii, colors;
	struct point_grid grid;
	bool has_grid;
	int threads;
};

/* Errors are not located. */
bool melt_make(struct melt *melt, const struct motes *motes, int threads, struct error *err);

/* Finds where the vertices were when the same points stood at `points`. */
bool melt_rewind(struct melt *melt, const struct motes *motes, const float *points,
                 struct error *err);

void melt_free(struct melt *melt);
