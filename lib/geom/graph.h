/* The vertices of a mesh and the edges between them, with vertices in one place taken as one. */
#pragma once

#include "base/memory.h"
#include "geom/shape.h"

/* Empty when zeroed. */
struct graph {
	uint32_t *welds; /* for each vertex, the one that stands for all in its place */

	/* Such a vertex's neighbours run from starts[v] to starts[v + 1], and may repeat. */
	size_t *starts;
	uint32_t *neighbours;
};

bool graph_make(struct graph *graph, const struct mesh *mesh, struct error *err);
void graph_free(struct graph *graph);
