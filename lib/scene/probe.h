/* Tables of world poses and vertices, tab-separated under one header line. */
#pragma once

#include "base/series.h"
#include "geom/mesh_buffer.h"
#include "scene/placement.h"

/* Start with the first four members. */
struct probe {
	struct series series;
	bool vertices;
	const char *const *names; /* the nodes to print; all of them if there are none */
	size_t name_count;

	bool *seen; /* for each name */
	placements placed;
	struct mesh_buffer sheet;
	struct buffer text;
};

/* Writes and flushes the rows of the scene's present frame. */
bool probe_write(struct probe *probe, struct scene *scene, struct error *err);

/* A name that no frame had is an error, which is why this needs the scene. */
bool probe_close(struct probe *probe, const struct scene *scene, struct error *err);
